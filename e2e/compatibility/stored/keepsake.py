# SPDX-License-Identifier: Apache-2.0
"""An experiment that leaves a little of everything that a run can store."""

import time

from pydantic import Field

from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind
from boardyard_workers.experiments import (
    CheckFailedError,
    Experiment,
    InputFile,
    Interval,
    Model,
    Origin,
    Quantity,
    RunContext,
    TableView,
    keep_view,
)


class KeepsakeParams(Model):
    text: InputFile
    level: int = Field(1, ge=0, le=9)


class Keepsake(Experiment[KeepsakeParams]):
    """Compresses a text. Level 0 fails."""

    params = KeepsakeParams

    def run(self, context: RunContext, params: KeepsakeParams) -> None:
        if params.level == 0:
            raise CheckFailedError("There is no level 0.")
        board = context.boards["main"]
        started = time.monotonic()
        with context.step("Compress"), board.phase("pack", operations=1):
            board.put(context.fetch(params.text), "text")
            board.execute(f"gzip -{params.level} -k text && sleep 1")
        packed = board.get("text.gz")
        size = Quantity(value=packed.stat().st_size, unit="B", origin=board.origin)
        context.log(f"Compressed to {size.value:g} B, in 3 µs or more")
        context.metric("size", size.value, size.unit, size.origin)
        context.metric("took", time.monotonic() - started, "s", board.origin)
        context.samples("byte", packed.read_bytes()[10:60], "", board.origin)
        context.keep(packed)
        keep_view(context, "size", TableView(title="Size", columns=("size",), rows=((size,),)))

        now_ns = int(float(board.execute("cut -d' ' -f1 /proc/uptime").stdout) * 1e9)
        edges_ns = [now_ns - ms * 1_000_000 for ms in (90, 80, 70)]
        board.lane("core 0", [Interval(edges_ns[0], edges_ns[1], "gzip")])
        board.observed("made-up", edges_ns, [0.5, 0.75], Origin.MODELLED)

        recording = RecordingBuilder("one write", "driverlet", None, Origin.MODELLED)
        recording.event(Kind.WRITE, 4, params.level, bank=recording.bank("regs", None, 16))
        context.keep_recording(recording.save(context.scratch / "write.rec"), sign=True)

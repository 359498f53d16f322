# SPDX-License-Identifier: Apache-2.0
"""An outside experiment that keeps a recording."""

from typing import ClassVar

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind
from boardyard_workers.experiments import Experiment, Model


class RecorderParams(Model):
    sign: bool = False
    cut_bytes: int = 0


class Recorder(Experiment[RecorderParams]):
    """Keeps a recording of one write, with a copy of what was stored, and logs the lab's key."""

    params = RecorderParams
    roles: ClassVar = {}

    def run(self, context, params):
        builder = RecordingBuilder("one write", "driverlet", None, Origin.MODELLED)
        builder.event(Kind.WRITE, 4, 7, bank=builder.bank("regs", None, 16))
        whole = builder.to_bytes()
        (path := context.scratch / "made.rec").write_bytes(whole[: len(whole) - params.cut_bytes])
        context.keep(context.keep_recording(path, sign=params.sign), "copy")
        context.log(f"key {context.signing_key().hex()}")

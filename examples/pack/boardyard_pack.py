# SPDX-License-Identifier: Apache-2.0
import bz2

from pydantic import Field

from boardyard_workers.experiments import (
    CheckFailedError,
    Experiment,
    MetricInfo,
    Model,
    RunContext,
)


class PackParams(Model):
    level: int = Field(6, ge=1, le=9)
    """bzip2's block size, in units of 100 kB."""


class Pack(Experiment[PackParams]):
    """Compresses the start of BusyBox, and weighs the result."""

    params = PackParams
    metrics = {"size": MetricInfo(unit="B", better="lower")}  # noqa: RUF012

    def run(self, context: RunContext, params: PackParams) -> None:
        board = context.boards["main"]
        board.execute("head -c 300000 /bin/busybox > input")
        board.execute(f"boardyard phase pack bzip2 -{params.level} -k input")
        packed = board.get("input.bz2").read_bytes()
        if bz2.decompress(packed) != board.get("input").read_bytes():
            raise CheckFailedError("The packed file does not unpack to the original.")
        context.metric("size", len(packed), "B", board.origin)

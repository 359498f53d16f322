# SPDX-License-Identifier: Apache-2.0
import gzip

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
    """How hard gzip tries."""


class Pack(Experiment[PackParams]):
    """Compresses BusyBox and weighs the result."""

    params = PackParams
    metrics = {"size": MetricInfo(unit="B", better="lower")}  # noqa: RUF012

    def run(self, context: RunContext, params: PackParams) -> None:
        board = context.boards["main"]
        board.execute("cp /bin/busybox input")
        board.execute(f"boardyard phase pack gzip -{params.level} -k input")
        packed = board.get("input.gz").read_bytes()
        if gzip.decompress(packed) != board.get("input").read_bytes():
            raise CheckFailedError("The packed file does not unpack to the original.")
        context.metric("size", len(packed), "B", board.origin)

# SPDX-License-Identifier: Apache-2.0
"""Writes a meter's samples into a trace, on the attempt's clock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np

from boardyard_lab.errors import LabError
from boardyard_lab.meters import Meter, SampleBlock
from boardyard_schemas.traces import (
    Channel,
    Marker,
    MarkerKind,
    SampleKind,
    TraceHeader,
    TraceWriter,
)
from boardyard_workers.attempts.journal import Journal


class Capture:
    """Runs from entry to exit. A meter that fails meanwhile raises LabError on exit."""

    def __init__(self, meter: Meter, path: Path, journal: Journal) -> None:
        self.path = path
        self.info = meter.describe()
        self.measuring_from_ns: int | None = None
        """Stalls count only from here on: flashing and booting may take as long as they like."""
        self.longest_stall_ns = 0
        self._meter = meter
        self._journal = journal
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._record, args=(meter.blocks(),), daemon=True)
        header = TraceHeader(
            origin=self.info.origin,
            source=self.info.source,
            started_at=journal.started_at,
            channels=[Channel(rail=rail) for rail in self.info.rails],
            digital=list(self.info.digital),
            rate_hz=1e9 / self.info.period_ns,
            sample_kind=SampleKind.MEAN,
        )
        self._writer = TraceWriter(path, header)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._meter.stop()
        self._thread.join()
        with self._writer:
            if self._failure is None and kind is None:
                resolution_ns = self._meter.describe().resolution_ns
                self._writer.note(
                    resolution_ns=resolution_ns, longest_stall_ns=self.longest_stall_ns
                )
        if self._failure and kind is None:
            raise LabError(f"The power trace broke off. {self._failure}") from self._failure

    def mark(self, kind: MarkerKind, name: str, host_ns: int, uncertainty_ns: int | None) -> None:
        time_ns = host_ns - self._journal.zero_ns
        marker = Marker(kind=kind, name=name, time_ns=time_ns, uncertainty_ns=uncertainty_ns)
        self._writer.mark(marker)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """A phase by the lab host's clock, which is the meter's own."""
        zero_ns = self._journal.zero_ns
        self.mark(MarkerKind.BEGIN, name, zero_ns + self._journal.now_ns(), 0)
        yield
        self.mark(MarkerKind.END, name, zero_ns + self._journal.now_ns(), 0)

    def _record(self, blocks: Iterator[SampleBlock]) -> None:
        lines = np.arange(len(self.info.digital), dtype=np.uint32)[:, None]
        try:
            for block in blocks:
                start_ns = block.start_ns - self._journal.zero_ns
                digital = (block.digital >> lines & 1).astype(bool) if len(lines) else None
                self._writer.append(start_ns, block.power_w, digital)
                if self.measuring_from_ns is not None and start_ns >= self.measuring_from_ns:
                    self.longest_stall_ns = max(self.longest_stall_ns, block.longest_stall_ns)
        except Exception as error:
            self._failure = error

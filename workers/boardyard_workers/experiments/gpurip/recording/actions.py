# SPDX-License-Identifier: Apache-2.0
"""The driver's register accesses, polling loops and interrupts, as a recording's events."""

from collections import defaultdict
from collections.abc import Sequence

from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Flag, Kind, SpanKind
from boardyard_workers.experiments.gpurip.recording.log import Entry, Note, RecordingError, Site

_BANK_BYTES = 0x4000
_MMU_REGISTERS = range(0x1000, 0x1300)
_MMU_FAULT_ADDRESS = 0x1234
_JOB_STARTED_BY = {
    ("core", 0x904): "compute",
    ("core", 0x168): "bin",
    ("core", 0x16C): "render",
    ("hub", 0x408): "TFU",
}
_CANNOT_BE_REPLAYED = {
    "v3d_reset": "The GPU hung, and the driver reset it.",
    "v3d_overflow_mem_work": "The binner ran out of memory, which it need not do in a replay.",
}
_SETTING_UP = (
    *("v3d_platform_drm_probe", "v3d_get_param_ioctl"),
    *("v3d_init_core", "v3d_irq_init", "v3d_irq_enable"),
)
# A replay waits for an interrupt this long, and so many times what the job took.
_LEAST_WAIT_US, _SLOWDOWN = 1_000_000, 10
_MOST_WAIT_US = 2**32 - 1


class Actions:
    """The recording's clock runs only while the GPU is busy, which drops the idle intervals."""

    def __init__(self, builder: RecordingBuilder) -> None:
        self._builder = builder
        self._banks = {block: builder.bank(block, "v3d", _BANK_BYTES) for block in ("hub", "core")}
        self._time_ns = 0
        self._started: Entry | None = None
        self._waits: dict[int, list[Entry]] = {}
        """By task: a wait, and its reads so far."""
        self._jobs: list[tuple[str, int]] = []
        """Each one's kind and first event."""
        self._first: int | None = None
        self.events_of: dict[int, list[int]] = defaultdict(list)
        """By their entries' commit."""

    def source(self, site: Site) -> int:
        return self._builder.source(site.function, "", site.file, site.line)

    def add(self, entries: Sequence[Entry]) -> None:
        """One submission's. A job's span runs on through the cleaning of caches after it."""
        self._jobs, self._first = [], None
        for entry in entries:
            _refuse_mishaps(entry)
        for entry in _without_stray_interrupts(entries):
            self._add(entry)
        if self._started:
            raise RecordingError("A job ended without an interrupt.")
        ends = [first - 1 for _, first in self._jobs[1:]] + [len(self._builder) - 1]
        for (label, first), last in zip(self._jobs, ends, strict=False):
            self._builder.span(SpanKind.JOB, label, first, last)

    def _add(self, entry: Entry) -> None:
        if entry.note == Note.WAIT:
            self._waits[entry.task] = [entry]
        elif entry.note == Note.READ and entry.task in self._waits:
            self._waits[entry.task].append(entry)
        elif entry.note == Note.WAITED:
            # Another client's wait for the MMU may have begun before the job.
            if (wait := self._waits.pop(entry.task, []))[1:]:
                self._poll(wait[0], wait[1:], entry)
        elif entry.note == Note.IRQ:
            self._interrupt(entry)
        elif entry.note in (Note.READ, Note.WRITE):
            self._access(entry)

    def _access(self, entry: Entry) -> None:
        flags = Flag.NOT_REPLAYED * (not _is_replayed(entry))
        kind = Kind.READ if entry.note == Note.READ else Kind.WRITE
        event = self._event(kind, entry, entry.second, flags=flags)
        if entry.task and not flags and self._first is None:
            self._first = event
        label = _JOB_STARTED_BY.get((entry.block, entry.first))
        if label and kind == Kind.WRITE:
            if self._started:
                raise RecordingError("Two jobs were on the GPU at once.")
            self._jobs.append((label, event if self._first is None else self._first))
            self._started, self._first = entry, None

    def _interrupt(self, entry: Entry) -> None:
        if not self._started:
            raise RecordingError("The GPU interrupted while it had no job.")
        busy_ns = max(0, entry.time_ns - self._started.time_ns)
        self._time_ns += busy_ns
        self._started = None
        self.events_of[entry.commit].append(len(self._builder))
        self._builder.event(
            Kind.WAIT_IRQ,
            value=entry.first,
            timeout_us=min(_LEAST_WAIT_US + _SLOWDOWN * busy_ns // 1000, _MOST_WAIT_US),
            source=self.source(entry.site),
            time_ns=self._time_ns,
        )

    def _poll(self, wait: Entry, reads: Sequence[Entry], end: Entry) -> None:
        if end.second:
            raise RecordingError(f"The driver's wait in {wait.site.function} timed out.")
        *turns, last = reads
        for turn in turns:
            self._event(Kind.READ, turn, turn.second, flags=Flag.REPEAT | Flag.NOT_REPLAYED)
        if is_replayed := _is_replayed(last):
            self._time_ns += max(0, last.time_ns - reads[0].time_ns)
        flags = Flag.NOT_REPLAYED * (not is_replayed)
        timeout_us = min(1000 * wait.second, _MOST_WAIT_US)
        self._event(Kind.POLL, last, 0, mask=wait.first, timeout_us=timeout_us, flags=flags)

    def _event(
        self,
        kind: Kind,
        entry: Entry,
        value: int,
        *,
        mask: int | None = None,
        timeout_us: int = 0,
        flags: int,
    ) -> int:
        if entry.block not in self._banks or entry.first > _BANK_BYTES - 4:
            raise RecordingError(f"{entry.site.function} used a register that a V3D 4.2 job lacks.")
        self.events_of[entry.commit].append(len(self._builder))
        return self._builder.event(
            kind,
            entry.first,
            value,
            mask,
            bank=self._banks[entry.block],
            timeout_us=timeout_us,
            source=self.source(entry.site),
            time_ns=self._time_ns,
            flags=flags | Flag.IN_INTERRUPT * (entry.task == 0),
        )


def _is_replayed(access: Entry) -> bool:
    """The MMU and the set-up are the replayer's own, and the watchdog looks in when it likes."""
    is_mmu = access.block == "hub" and access.first in _MMU_REGISTERS
    function = access.site.function
    return not is_mmu and function not in _SETTING_UP and not function.endswith("_timedout")


def _without_stray_interrupts(entries: Sequence[Entry]) -> list[Entry]:
    """Leaves out each run of the handler that found nothing to do."""
    runs: list[list[int]] = [[]]
    for index, entry in enumerate(entries):
        if entry.note == Note.IRQ:
            runs.append([])
        if entry.task == 0:
            runs[-1].append(index)
    stray = {index for run in runs if not any(entries[n].second for n in run) for index in run}
    return [entry for index, entry in enumerate(entries) if index not in stray]


def _refuse_mishaps(entry: Entry) -> None:
    if reason := _CANNOT_BE_REPLAYED.get(entry.site.function):
        raise RecordingError(reason)
    if (entry.block, entry.first) == ("hub", _MMU_FAULT_ADDRESS):
        raise RecordingError("A job made the GPU's MMU fault.")

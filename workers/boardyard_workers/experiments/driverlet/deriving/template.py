# SPDX-License-Identifier: Apache-2.0
"""Writes the template for runs that took one path."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from boardyard_schemas.base import Origin as NumberOrigin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Flag, Kind, Role, SpanKind, width_mask
from boardyard_workers.experiments.driverlet.deriving.relations import plus, varying_bits
from boardyard_workers.experiments.driverlet.deriving.runs import Action, Op, Run, Window
from boardyard_workers.experiments.driverlet.deriving.sites import NOWHERE, Site
from boardyard_workers.experiments.driverlet.deriving.values import (
    Explainer,
    Origin,
    UnexplainedError,
    read_name,
    region_name,
)

POLL_TIMEOUT_US = 100_000
INTERRUPT_TIMEOUT_US = 1_000_000
PAUSE_NS = 2_000_000
"""Where every run stood still for this long, the driver was letting time pass."""


class DerivingError(Exception):
    """The runs give no template that can be trusted."""


def derive(
    name: str,
    runs: Sequence[Run],
    windows: Sequence[Window],
    origin: NumberOrigin,
    properties: Mapping[str, str],
) -> bytes:
    """It covers the sectors from the least that the runs asked for to the greatest."""
    try:
        explained = Explainer(runs)
    except UnexplainedError as error:
        site = next((a.site for a in runs[0].path[error.position :] if a.site.file), NOWHERE)
        values = ", ".join(f"{value:#x}" for value in error.column[:4])
        raise DerivingError(
            f"Nothing explains what the driver writes by {site.file}:{site.line}: {values}."
        ) from None
    built = RecordingBuilder(name, "driverlet", windows[0].device.name, origin)
    for key, value in properties.items():
        built.draft.describe(key, value)
    _Writer(built, runs, windows, explained).write()
    return built.to_bytes()


class _Writer:
    def __init__(
        self,
        built: RecordingBuilder,
        runs: Sequence[Run],
        windows: Sequence[Window],
        explained: Explainer,
    ) -> None:
        self._built, self._runs, self._windows, self._explained = built, runs, windows, explained
        self._path, self._request = runs[0].path, runs[0].request
        used = sorted({a.within for a in self._path if a.op in (Op.READ, Op.WRITE)})
        self._banks = {n: self._bank(windows[n]) for n in used}
        self._regions = {action.within: action for action in self._path if action.op is Op.REGION}
        self._held: dict[tuple[int, int], int | str | None] = {}
        """What each word of a region holds by now, or None if that is not known."""
        self._buffer = 0
        self._position = 0

    def _bank(self, window: Window) -> int:
        block = window.block
        return self._built.bank(block.name, window.device.name, block.size, window.base)

    def write(self) -> None:
        self._declare_inputs()
        # Words of data that follow one another through one register become one copy.
        for _, group in groupby(range(len(self._path)), self._copy_key):
            positions = list(group)
            self._position = positions[0]
            self._pause()
            self._step(self._path[self._position], len(positions))
        label = "reset" if self._request is None else "write" if self._request.write else "read"
        self._built.span(SpanKind.REQUEST, label, 0, len(self._built) - 1)

    def _declare_inputs(self) -> None:
        built, request = self._built, self._request
        if request is None:
            built.draft.describe("role", "reset")
            return
        sectors = [run.request.sector for run in self._runs if run.request]
        built.parameter("write", int(request.write))
        built.parameter("blocks", request.blocks)
        built.parameter("sector", request.sector)
        built.require(f"write == {request.write:d}")
        built.require(f"blocks == {request.blocks}")
        built.require(f"sector >= {min(sectors)} && sector <= {max(sectors)}")
        self._buffer = built.buffer(
            "data", Role.INPUT if request.write else Role.OUTPUT, request.size
        )

    def _copy_key(self, position: int) -> object:
        offset = self._explained.origins[position].data_offset
        return position if offset is None else (self._path[position], offset - 4 * position)

    def _event(self, kind: Kind, *operands: int | str, **fields: Any) -> None:
        steps = self._runs[0].steps
        # What happens in memory is put down to the access that hands it over, or tells of it.
        later = self._path[self._position].op not in (Op.FROM_DEVICE, Op.RELEASE)
        around = self._path[self._position :] if later else self._path[self._position :: -1]
        site = next((action.site for action in around if action.site.file), NOWHERE)
        source = self._built.source(site.function, file=site.file, line=site.line)
        time_ns = steps[self._position].time_ns - steps[0].time_ns
        self._built.event(kind, *operands, source=source, time_ns=time_ns, **fields)

    def _pause(self) -> None:
        at = self._position
        steps = [(run.steps[at - 1], run.steps[at]) for run in self._runs]
        if at and self._path[at].op is not Op.INTERRUPT and not any(s.waited for _, s in steps):
            pause_ns = min(step.time_ns - last.time_ns for last, step in steps)
            if pause_ns >= PAUSE_NS:
                self._event(Kind.DELAY, 0, pause_ns // 1000, flags=Flag.INFERRED)

    def _step(self, action: Action, count: int) -> None:
        origin = self._explained.origins[self._position]
        if action.op is Op.INTERRUPT:
            self._event(Kind.WAIT_IRQ, 0, action.within, timeout_us=INTERRUPT_TIMEOUT_US)
        elif action.op in (Op.REGION, Op.RELEASE):
            self._region(action.op, self._regions[action.within])
        elif origin.data_offset is not None:
            kind = Kind.COPY_IN if action.op is Op.WRITE else Kind.COPY_OUT
            where = {"bank": self._banks[action.within], "link": self._buffer}
            self._event(kind, action.offset, origin.data_offset, 4 * count, **where)
        elif action.op in (Op.READ, Op.WRITE):
            self._register(action, origin)
        else:
            self._memory(action, origin)

    def _region(self, op: Op, region: Action) -> None:
        name = region_name(region.within)
        if op is Op.REGION:
            # All that is not filled here, lest a short read return an earlier caller's data.
            is_cleared = int(not (self._request and self._request.write and region.offset >= 0))
            self._event(Kind.DMA_ALLOC, 0, is_cleared, region.size, yields=(name, self._recorded))
        if self._request and region.offset >= 0 and self._request.write == (op is Op.REGION):
            kind = Kind.COPY_IN if self._request.write else Kind.COPY_OUT
            self._event(kind, name, region.offset, region.size, link=self._buffer)

    @property
    def _recorded(self) -> int:
        return self._explained.columns[self._position][0]

    def _memory(self, action: Action, origin: Origin) -> None:
        if origin.serial:
            self._event(Kind.TIMESTAMP, 0, 0, 4, yields=(origin.serial, self._recorded))
        word = (action.within, action.offset)
        held, self._held[word] = self._held.get(word, 0), origin.operand
        if origin.operand is None or (action.op is Op.TO_DEVICE and origin.operand == held):
            return
        kind = Kind.WRITE if action.op is Op.TO_DEVICE else Kind.READ
        address = plus(region_name(action.within), action.offset)
        # No access is three bytes wide, but the end of a region may be.
        for at, width in ((0, 2), (2, 1)) if action.size == 3 else ((0, action.size),):
            value = origin.operand
            if action.size == 3:
                part = f"({value}) >> {8 * at} & {width_mask(width)}"
                value = value >> 8 * at & width_mask(width) if isinstance(value, int) else part
            self._event(kind, f"{address} + {at}" if at else address, value, width=width)

    def _register(self, action: Action, origin: Origin) -> None:
        where: dict[str, Any] = {"bank": self._banks[action.within], "width": action.size}
        if action.op is Op.WRITE:
            assert origin.operand is not None
            self._event(Kind.WRITE, action.offset, origin.operand, **where)
            return
        if (name := read_name(self._position)) in self._explained.used:
            where["yields"] = (name, self._recorded)
        polls = self._polls(action.site)
        mask = 0 if origin.operand else self._telling_bits(action, polls)
        if polls and mask:
            self._event(
                Kind.POLL,
                action.offset,
                self._recorded,
                mask,
                timeout_us=self._patience_us(),
                **where,
            )
        else:
            self._event(Kind.READ, action.offset, self._recorded, mask, **where)

    def _polls(self, site: Site) -> bool:
        return site.loops or any(run.steps[self._position].waited for run in self._runs)

    def _patience_us(self) -> int:
        at = self._position
        longest_ns = max(
            run.steps[at].time_ns - run.steps[max(at - 1, 0)].time_ns for run in self._runs
        )
        waited = any(run.steps[at].waited for run in self._runs)
        return max(POLL_TIMEOUT_US, 4 * longest_ns // 1000 * waited)

    def _telling_bits(self, action: Action, polls: bool) -> int:
        """Those that tell the device's state: the fields that were alike in every run."""
        if self._request is None and not polls and not self._has_answered():
            return 0
        register = self._windows[action.within].block.by_offset.get(action.offset)
        idle = varying_bits(self._explained.columns[self._position])
        by_chance = ("data",) if polls else ("data", "volatile")
        if register and (register.varies in by_chance or (idle and not register.fields)):
            return 0
        for field in register.fields if register else ():
            if field.mask & idle or field.varies in by_chance:
                idle |= field.mask
        return width_mask(action.size) & ~idle

    def _has_answered(self) -> bool:
        """A reset starts from any state, and until its first interrupt may read what that left."""
        return any(action.op is Op.INTERRUPT for action in self._path[: self._position])

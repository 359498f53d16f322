# SPDX-License-Identifier: Apache-2.0
"""The recorder's notes as runs of steps, without what differs between runs by chance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from boardyard_schemas.recordings.devices.model import Block, Device
from boardyard_workers.experiments.driverlet.deriving.sites import NOWHERE, Site, Sites
from boardyard_workers.experiments.driverlet.payload import Request

NOTE = np.dtype(
    [
        *((name, "<u8") for name in ("time_ns", "address")),
        ("value", "<i8"),
        *((name, "<u4") for name in ("size", "kind", "site", "caller")),
    ]
)
"""struct note, of firmware/driverlet/recorder/recorder.h."""


class Op(IntEnum):
    BEGIN = 1
    END = 2
    READ = 3
    WRITE = 4
    INTERRUPT = 5
    REGION = 6
    RELEASE = 7
    TO_DEVICE = 8
    FROM_DEVICE = 9


class Window(NamedTuple):
    device: Device
    block: Block
    base: int


class Action(NamedTuple):
    """What a step does. Runs whose actions are all alike took one *path* through the driver."""

    op: Op
    within: int
    """A window or a region, by its number from 0; or an interrupt's line."""
    offset: int
    """In that. For a region itself, its offset in the request's data, or -1."""
    size: int
    site: Site = NOWHERE


class Step(NamedTuple):
    action: Action
    value: int
    """For a region, its bus address."""
    time_ns: int
    waited: bool = False
    """The register had read otherwise just before."""


class Run(NamedTuple):
    request: Request | None
    """None if the driver was bound to its device."""
    steps: list[Step]

    @property
    def path(self) -> tuple[Action, ...]:
        return tuple(step.action for step in self.steps)


def read_runs(
    notes: bytes, requests: Sequence[Request | None], windows: Sequence[Window], sites: Sites
) -> list[Run]:
    records = np.frombuffer(notes, NOTE)
    begins, ends = (np.flatnonzero(records["kind"] == op) for op in (Op.BEGIN, Op.END))
    return [
        Run(request, _Reader(windows, sites).steps(records[begin + 1 : end].tolist()))
        for request, begin, end in zip(requests, begins, ends, strict=True)
    ]


def commonest_path(runs: Iterable[Run]) -> list[Run]:
    by_path = defaultdict(list)
    for run in runs:
        by_path[run.path].append(run)
    return max(by_path.values(), key=len)


class _Reader:
    def __init__(self, windows: Sequence[Window], sites: Sites) -> None:
        self._windows, self._sites = windows, sites
        self._regions: list[tuple[int, int]] = []

    def steps(self, notes: Iterable[tuple[int, ...]]) -> list[Step]:
        steps: list[Step] = []
        for time_ns, address, value, size, kind, *frames in notes:
            op = Op(kind)
            if op in (Op.READ, Op.WRITE):
                action = Action(op, *self._register(address), size, self._sites.at(frames))
            elif op is Op.INTERRUPT:
                action, value = Action(op, value, 0, 0), 0
                if _is_still_raised(action, steps):
                    continue
            elif op is Op.REGION:
                action, value = Action(op, len(self._regions), value, size), address
                self._regions.append((address, size))
            else:
                action = Action(op, *self._memory(address), size)
            if not (steps and steps[-1].action == action and self._may_poll(action)):
                steps.append(Step(action, value, time_ns))
            elif steps[-1].value != value:
                steps[-1] = Step(action, value, time_ns, waited=True)
        return steps

    def _may_poll(self, action: Action) -> bool:
        if action.op is not Op.READ:
            return False
        register = self._windows[action.within].block.by_offset.get(action.offset)
        return register is None or register.varies != "data"

    def _register(self, address: int) -> tuple[int, int]:
        return _find(address, [(window.base, window.block.size) for window in self._windows])

    def _memory(self, address: int) -> tuple[int, int]:
        return _find(address, self._regions)


def _is_still_raised(interrupt: Action, steps: Sequence[Step]) -> bool:
    """A shared line runs several handlers, of which the first may only look."""
    latest = next((step.action for step in reversed(steps) if step.action.op is not Op.READ), None)
    return latest == interrupt


def _find(address: int, ranges: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """The last range that holds it, as an address is used again once it is released."""
    holding = (
        n for n in reversed(range(len(ranges))) if 0 <= address - ranges[n][0] < ranges[n][1]
    )
    number = next(holding)
    return number, address - ranges[number][0]

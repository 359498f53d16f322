# SPDX-License-Identifier: Apache-2.0
"""A pipeline, the events that it is given, and how the source sends them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from boardyard_workers.experiments.streambox.operators import Operator
from boardyard_workers.experiments.streambox.plan import Plan, plan_of
from boardyard_workers.experiments.streambox.wire import Events


@dataclass(frozen=True)
class Workload:
    operators: Sequence[Operator]
    streams: Sequence[Events]
    window_ms: int = 1000
    lateness_ms: int = 0
    """How far the watermarks stay behind the latest event."""
    batch: int = 100_000
    decimals: int = 0
    """A value of 1 stands for 10 to the minus this."""

    @cached_property
    def plan(self) -> Plan:
        return plan_of(self.operators, self.window_ms, self.decimals)

    @property
    def fields(self) -> int:
        return int(self.streams[0].shape[1])

    @property
    def event_count(self) -> int:
        return sum(map(len, self.streams))

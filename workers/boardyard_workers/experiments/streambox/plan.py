# SPDX-License-Identifier: Apache-2.0
"""Turns operators into the primitives that the engine calls and the verifier expects."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from boardyard_workers.experiments.streambox.operators import Operator
from boardyard_workers.experiments.streambox.wire import KEY, LEAST_VALUE, MOST_VALUE, VALUE, Op

_Rows = Literal["events", "pairs", "keys", "sums", "matches", "one number"]
_NEED_NO_VALUE = ("group_by_key", "sort_by_key", "distinct", "drop_subkey")


class Step(NamedTuple):
    op: Op
    arguments: tuple[int, ...] = ()

    def __str__(self) -> str:
        return " ".join(map(str, (self.op, *self.arguments)))


@dataclass
class Plan:
    """Each batch's part of a window goes through `each`. The parts are then gathered into one, or
    for a join into one of each stream, which goes through `then`."""

    window_ms: int
    decimals: int
    """Of the values that the last step gives."""
    streams: int = 1
    each: list[Step] = field(default_factory=list)
    gather: Op | None = None
    again: int = 0
    """How many of the last steps of `each` a merged part goes through again, to stay small."""
    then: list[Step] = field(default_factory=list)
    rows: _Rows = "events"
    value_name: str = "value"
    has_subkey: bool = False
    """Within the key."""
    needs_subkey: bool = False

    @property
    def joins(self) -> bool:
        return Step(Op.JOIN) in self.then

    def __str__(self) -> str:
        first = Step(Op.SEGMENT, (self.window_ms,))
        gather = f"merge {self.again}" if self.gather == Op.MERGE else self.gather
        return ", ".join(map(str, (first, *self.each, gather, *self.then)))


def plan_of(operators: Sequence[Operator], window_ms: int, decimals: int = 0) -> Plan:
    """Raises ValueError if an operator cannot take what the one before it gives."""
    planner = _Planner(Plan(window_ms, decimals))
    for number, operator in enumerate(operators, 1):
        try:
            planner.apply(operator, is_first=number == 1)
        except ValueError as error:
            raise ValueError(f"Operator {number}, {operator.op}, {error}") from None
    planner.gather(Op.CONCAT if planner.plan.rows == "events" else Op.MERGE)
    return planner.plan


@dataclass
class _Planner:
    plan: Plan

    def apply(self, operator: Operator, *, is_first: bool) -> None:
        self._check(operator)
        if operator.op == "union" and not is_first:
            raise ValueError("comes too late. Put it first.")
        ways: dict[str, Callable[[], None]] = {
            "union": self._take_two_streams,
            "filter": lambda: self._filter(operator),
            "group_by_key": lambda: self._group(with_subkey=bool(operator.subkey)),
            "sort_by_key": self._group,
            "distinct": self._distinct,
            "top_k_per_key": lambda: self._reduce(Step(Op.TOP_K, (operator.k or 1,))),
            "max": lambda: self._reduce(Step(Op.TOP_K, (1,))),
            "min": lambda: self._reduce(Step(Op.TOP_K, (-1,))),
            "largest": lambda: self._reduce(Step(Op.LARGEST)),
            "sum": lambda: self._total("sums", "sum"),
            "count": lambda: self._total("pairs", "count", Op.COUNTS),
            "avg": lambda: self._total("pairs", "average", Op.AVERAGE),
            "above_average": lambda: self._total("pairs", "average", Op.ABOVE_MEAN, Op.AVERAGE),
            "median": lambda: self._on_the_whole(Op.MEDIAN),
            "drop_subkey": self._drop_subkey,
            "temp_join": self._join,
            "count_by_window": lambda: self._one_number(Op.COUNT, "count"),
            "sum_by_window": lambda: self._one_number(Op.SUM, "sum"),
        }
        ways[operator.aggregate or operator.op]()

    def gather(self, op: Op) -> None:
        self.plan.gather = self.plan.gather or op

    def _check(self, operator: Operator) -> None:
        needs_no_value = (
            operator.op in _NEED_NO_VALUE
            or operator.field == "key"
            or operator.aggregate == "count"
        )
        suits = {
            "keys": needs_no_value or operator.op == "count_by_window",
            "sums": operator.op in ("count_by_window", "sum_by_window"),
            "matches": operator.op == "count_by_window",
            "one number": False,
        }
        if not suits.get(self.plan.rows, True):
            raise ValueError(f"cannot follow one that gives {self.plan.rows}. Move or remove it.")

    def _add(self, *steps: Step) -> None:
        (self.plan.then if self.plan.gather else self.plan.each).extend(steps)

    def _name_value(self, name: str) -> None:
        self.plan.value_name = name
        if name == "count":
            self.plan.decimals = 0

    def _filter(self, operator: Operator) -> None:
        by_key = operator.field == "key"
        if by_key and self.plan.has_subkey:
            raise ValueError("cannot tell a key from its subkey. Filter before grouping.")
        scale = 1 if by_key else 10**self.plan.decimals
        low, high = LEAST_VALUE, MOST_VALUE
        if operator.low is not None:
            low = max(low, math.ceil(Decimal(str(operator.low)) * scale))
        if operator.high is not None:
            high = min(high, math.floor(Decimal(str(operator.high)) * scale))
        band = (low, high) if low <= high else (1, 0)
        self._add(Step(Op.FILTER_BAND, (KEY if by_key else VALUE, *band)))

    def _group(self, *, with_subkey: bool = False) -> None:
        if self.plan.rows == "events":
            self._add(Step(Op.KEY_BY, (int(with_subkey),)), Step(Op.SORT))
            self.plan.rows = "pairs"
            self.plan.has_subkey = self.plan.needs_subkey = with_subkey
        elif with_subkey and not self.plan.has_subkey:
            raise ValueError("needs subkeys, which are gone by then. Group earlier.")

    def _take_two_streams(self) -> None:
        self.plan.streams = 2

    def _distinct(self) -> None:
        self._reduce(Step(Op.UNIQUE))
        self.plan.rows = "keys"

    def _reduce(self, step: Step) -> None:
        """For a step that gives the same if it thins out each part, and each merger of them."""
        self._group()
        self._add(step)
        if not self.plan.gather:
            self.plan.gather, self.plan.again = Op.MERGE, 1

    def _total(self, rows: _Rows, name: str, *then: Op) -> None:
        self._group()
        self._add(Step(Op.SUM_COUNT))
        self.gather(Op.MERGE)
        self._add(*map(Step, then))
        self.plan.rows = rows
        self._name_value(name)

    def _on_the_whole(self, op: Op) -> None:
        self._group()
        self.gather(Op.MERGE)
        self._add(Step(op))

    def _drop_subkey(self) -> None:
        if not self.plan.has_subkey:
            raise ValueError("finds no subkey. Put group_by_key with subkey before it.")
        self._add(Step(Op.DROP_SUBKEY), Step(Op.SORT))
        self.plan.has_subkey = False

    def _join(self) -> None:
        if self.plan.gather or self.plan.streams == 2:
            raise ValueError("needs both streams apart. Only filter and group before it.")
        self._on_the_whole(Op.JOIN)
        self.plan.streams, self.plan.rows = 2, "matches"

    def _one_number(self, op: Op, name: str) -> None:
        self._add(Step(op))
        if not self.plan.gather:
            self.gather(Op.CONCAT)
            self._add(Step(Op.SUM))
        self.plan.rows, self.plan.has_subkey = "one number", False
        self._name_value(name)

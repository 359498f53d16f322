# SPDX-License-Identifier: Apache-2.0
"""What a pipeline is declared from."""

from typing import Literal, Self

from pydantic import Field, model_validator

from boardyard_workers.experiments import Model

OperatorName = Literal[
    "union",
    "filter",
    "group_by_key",
    "sort_by_key",
    "distinct",
    "top_k_per_key",
    "sum_by_key",
    "count_by_key",
    "avg_per_key",
    "median_by_key",
    "aggregate_by_key",
    "above_average",
    "drop_subkey",
    "largest",
    "temp_join",
    "count_by_window",
    "sum_by_window",
]
_SETTINGS = {
    "filter": ("field", "low", "high"),
    "group_by_key": ("subkey",),
    "top_k_per_key": ("k",),
    "aggregate_by_key": ("function",),
}
_SHORT_FOR = {
    "sum_by_key": "sum",
    "count_by_key": "count",
    "avg_per_key": "avg",
    "median_by_key": "median",
}
_REQUIRED = {"top_k_per_key": "k", "aggregate_by_key": "function"}


class Operator(Model):
    op: OperatorName
    field: Literal["key", "value"] | None = None
    """What `filter` looks at. Without it, the value."""
    low: float | None = None
    """The least that `filter` keeps."""
    high: float | None = None
    """The most that `filter` keeps."""
    subkey: bool | None = None
    """Whether `group_by_key` tells subkeys apart."""
    k: int | None = Field(None, ge=1, le=1_000_000)
    """How many values `top_k_per_key` keeps."""
    function: Literal["min", "max", "sum", "count", "avg", "median"] | None = None
    """What `aggregate_by_key` works out."""

    @property
    def aggregate(self) -> str | None:
        """The function, if it is `aggregate_by_key` or short for that."""
        return _SHORT_FOR.get(self.op, self.function)

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = self.model_dump(exclude_none=True).keys() - {"op"}
        if stray := sorted(given - set(_SETTINGS.get(self.op, ()))):
            raise ValueError(f"{self.op} takes no {stray[0]}. Remove it.")
        if (required := _REQUIRED.get(self.op)) and required not in given:
            raise ValueError(f"{self.op} needs {required}. Add it.")
        if self.op == "filter" and not given & {"low", "high"}:
            raise ValueError("This filter would keep everything. Give low, high or both.")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError("This filter would keep nothing. Swap low and high.")
        return self

# SPDX-License-Identifier: Apache-2.0
from collections.abc import Mapping
from typing import Literal

from boardyard_schemas.experiments import MetricInfo

MetricTable = Mapping[str, tuple[str, Literal["lower", "higher"] | None, str]]
"""By name: the unit, which way is better, and a description."""


def described(table: MetricTable) -> dict[str, MetricInfo]:
    return {
        name: MetricInfo(unit=unit, better=better, description=description)
        for name, (unit, better, description) in table.items()
    }

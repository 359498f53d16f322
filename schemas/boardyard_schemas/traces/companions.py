# SPDX-License-Identifier: Apache-2.0
"""What an experiment adds to a board's trace: its lanes, and power as software observed it."""

from typing import Literal

CompanionKind = Literal["lanes", "observed"]

_OBSERVED_SUFFIX = ".observed.trace"


def lanes_file(board: str) -> str:
    return f"{board}.lanes.json"


def observed_file(series: str) -> str:
    return series + _OBSERVED_SUFFIX


def observed_series(file: str) -> str:
    return file.removesuffix(_OBSERVED_SUFFIX)

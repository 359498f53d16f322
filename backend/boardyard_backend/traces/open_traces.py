# SPDX-License-Identifier: Apache-2.0
"""Keeps recently viewed traces open, so that following one reads only its new blocks."""

from functools import lru_cache
from pathlib import Path

from boardyard_schemas.traces import Trace


class OpenTraces:
    def __init__(self) -> None:
        # An evicted trace may still be in use, so closing it is left to the garbage collector.
        self._open = lru_cache(maxsize=32)(Trace.open)

    def get(self, path: Path) -> Trace:
        trace = self._open(path)
        trace.refresh()
        return trace

    def forget(self) -> None:
        self._open.cache_clear()

# SPDX-License-Identifier: Apache-2.0
"""The rows of each window, out of the engine's messages."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.streambox.plan import Plan
from boardyard_workers.experiments.streambox.verifying.messages import Message
from boardyard_workers.experiments.streambox.wire import SUBKEY_BITS, TIME, Flag, RowType

Rows = NDArray[np.int64]
Windows = dict[int, Rows]
"""By number. A window that had no event has no entry."""


def column_names(plan: Plan, fields: int) -> tuple[str, ...]:
    key = ("key", "subkey") if plan.has_subkey else ("key",)
    return {
        "events": ("time", "key", "value", "subkey")[:fields],
        "keys": key,
        "matches": (*key, "left", "right"),
        "one number": (plan.value_name,),
    }.get(plan.rows, (*key, plan.value_name))


def windows_of(messages: Iterable[Message], plan: Plan) -> Windows:
    """Events and matches leave in no set order, and are sorted here."""
    pieces: dict[int, list[Rows]] = defaultdict(list)
    for message in messages:
        if Flag.HAS_RESULT in message.flags:
            pieces[message.window].append(_rows_of(message, plan))
    windows = {number: np.concatenate(rows) for number, rows in pieces.items()}
    if plan.rows in ("events", "matches"):
        return {number: rows[np.lexsort(rows.T[::-1])] for number, rows in windows.items()}
    return windows


def _rows_of(message: Message, plan: Plan) -> Rows:
    words = np.frombuffer(message.rows, "<i4").astype(np.int64)
    match RowType(message.row_type):
        case RowType.EVENTS | RowType.WIDE_EVENTS as kind:
            events = words.reshape(-1, 3 if kind == RowType.EVENTS else 4)
            events[:, TIME] &= 2**32 - 1
            return events
        case RowType.PAIRS:
            keys, values = words[1::2], [words[::2] % 2**32 - 2**31] * (plan.rows != "keys")
        case RowType.MATCHES:
            keys, *values = words.reshape(-1, 3).T
        case RowType.TOTALS:
            keys, counts, sums = np.frombuffer(message.rows, "<i8").reshape(-1, 3).T
            values = [counts if plan.value_name == "count" else sums]
    if plan.rows == "one number":
        return np.stack(values, axis=1)
    key_columns = divmod(keys, 2**SUBKEY_BITS) if plan.has_subkey else (keys,)
    return np.stack((*key_columns, *values), axis=1)

# SPDX-License-Identifier: Apache-2.0
"""Finds polling loops: reads of one register, or of the same few, again and again."""

import numpy as np

from boardyard_schemas.recordings.layout import Flag, Kind, Records

MAX_LOOP_READS = 32


def fold_polls(events: Records, sites: Records, is_status: Records) -> tuple[Records, Records]:
    """Marks all turns of each loop but the last, and returns the loops' first and last events.

    `sites` is alike for reads of one register by one function, and negative for events that no loop
    can hold. Where `is_status` is false, nothing is known of the register. It might be a FIFO, so
    its reads are a loop only if no value differs but one in the last turn.
    """
    values = events["value"]
    kept = np.arange(len(events))
    lasts = kept.copy()
    for period in range(1, MAX_LOOP_READS + 1):
        again = (sites[period:] == sites[:-period]) & (sites[period:] >= 0)
        firsts, stops = _runs(again)
        firsts, stops = firsts[stops - firsts >= period], stops[stops - firsts >= period]
        if not len(firsts):
            continue
        stops = firsts + (stops - firsts) // period * period
        changes = ~is_status[kept[period:]] & (values[kept[period:]] != values[kept[:-period]])
        before = np.concatenate([[0], np.cumsum(changes)])
        last_turns = stops - period
        steady = (before[last_turns] == before[firsts]) & (before[stops] <= before[last_turns] + 1)
        firsts, stops = firsts[steady], stops[steady]
        lasts[kept[stops]] = np.maximum(lasts[kept[stops]], kept[stops + period - 1])
        remains = ~_covered(len(kept), firsts, stops)
        kept, sites = kept[remains], sites[remains]
    repeats = np.ones(len(events), bool)
    repeats[kept] = False
    firsts, polls = _runs(repeats)
    events["flags"][repeats] |= Flag.REPEAT
    events["kind"][polls] = Kind.POLL
    events["flags"][polls] |= Flag.INFERRED
    return firsts, lasts[polls]


def _runs(holds: Records) -> tuple[Records, Records]:
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    return edges[::2], edges[1::2]


def _covered(count: int, firsts: Records, stops: Records) -> Records:
    steps = np.zeros(count + 1, np.int8)
    steps[firsts] += 1
    steps[stops] -= 1
    return np.cumsum(steps[:-1], dtype=np.int8) > 0


def apply_announced_waits(events: Records, notices: Records) -> Records:
    """A notice is a mark that holds the offset, mask and value of the poll after it. Returns the
    polls that this makes of single reads."""
    if not len(notices):
        return notices
    unfolded = np.flatnonzero(events["flags"] & Flag.REPEAT == 0)
    following = unfolded[np.minimum(np.searchsorted(unfolded, notices) + 1, len(unfolded) - 1)]
    told, reads = events[notices], events[following]
    met = np.isin(reads["kind"], (Kind.READ, Kind.POLL)) & (reads["address"] == told["address"])
    met &= reads["value"] & told["extent"] == told["value"]
    polls = following[met]
    events["kind"][polls] = Kind.POLL
    events["extent"][polls] = told["extent"][met]
    events["flags"][polls] &= Flag.ALL - Flag.INFERRED - Flag.NOT_REPLAYED
    for field in ("address", "value", "extent"):
        events[field][notices] = 0
    return np.compress(reads["kind"][met] == Kind.READ, polls)

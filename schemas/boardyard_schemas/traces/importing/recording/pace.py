# SPDX-License-Identifier: Apache-2.0
"""Tells a gap, in which nothing was sampled, from a pause between bursts of late stamps."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.importing.errors import Tally
from boardyard_schemas.traces.importing.recording.samples import Window
from boardyard_schemas.traces.importing.recording.ticks import coarse_tick_ns, spread
from boardyard_schemas.units import duration_text

GAP_STEPS = 5
"""A step this many times the usual one is long."""
_NEIGHBOURS = 5
_LONGEST_PAUSE_NS = 2 * 10**9  # of a program that empties a meter's buffer
_LOOP_STEP_NS = 20_000  # between the stamps that such a program gives, if they are steady
_JITTERY_LOOP_STEP_NS = 10**6


class Pace:
    def __init__(self, max_step_ns: float | None) -> None:
        self.burst_ns = 0
        """The longest pause between bursts; 0 if there are none."""
        self.tick_ns = 0
        """That of a clock coarser than the samples; 0 if it is fine enough."""
        self._max_step_ns = max_step_ns
        self._last_ns: int | None = None
        self._gaps, self._repeats, self._slow = Tally(), Tally(), Tally()
        self._longest_gap_ns = self._longest_step_ns = 0
        self._plain_sum = self._weighted_sum = 0.0

    def spread_if_coarse(
        self, window: Window, steps: NDArray[np.int64]
    ) -> tuple[Window, NDArray[np.int64]]:
        """Gives the window and its steps, with a time of its own for each row."""
        if tick_ns := coarse_tick_ns(steps[1:]):
            self.tick_ns = max(self.tick_ns, tick_ns)
            repeats = window.lines[1:][steps[1:] == 0]
            self._repeats.add(repeats.size, int(repeats[0]))
            window = window._replace(times_ns=spread(window.times_ns, tick_ns))
        if self.tick_ns:
            last_ns = window.times_ns[0] if self._last_ns is None else self._last_ns
            window = window._replace(times_ns=np.maximum(window.times_ns, last_ns))
            steps = np.diff(window.times_ns, prepend=last_ns)
        self._last_ns = int(window.times_ns[-1])
        return window, steps

    def find_gaps(self, window: Window, steps: NDArray[np.int64], first: int) -> NDArray[np.intp]:
        """The samples that follow a gap. Steps before `first` lead from no sample."""
        own, lines = steps[first:], window.lines[first:]
        if not own.size:
            return np.empty(0, np.intp)
        shortest, longest = int(own.min()), int(own.max())
        if shortest == 0:
            self._repeats.add(int(np.count_nonzero(own == 0)), int(lines[own.argmin()]))
        gaps, slow, has_bursts = _judge(own) if longest > GAP_STEPS * shortest else _Verdict()
        if self._max_step_ns is not None:
            gaps = np.flatnonzero(own > self._max_step_ns)
        elif slow.size:
            self._slow.add(slow.size, int(lines[slow[0]]))
        if gaps.size:
            self._gaps.add(gaps.size, int(lines[gaps[0]]))
            self._longest_gap_ns = max(self._longest_gap_ns, int(own[gaps].max()))
            own = own.copy()
            own[gaps] = 0
            longest = int(own.max())
        self._longest_step_ns = max(self._longest_step_ns, longest)
        if has_bursts and longest > GAP_STEPS * np.median(own):
            self.burst_ns = max(self.burst_ns, longest)
            self._weigh(np.nan_to_num(window.values[0]), own[len(own) - window.size + 1 :])
        return gaps + first

    @property
    def advances(self) -> bool:
        return bool(self._longest_step_ns or self._longest_gap_ns)

    def warnings(self) -> Iterator[str]:
        if self._gaps.count:
            yield (
                f"Nothing is integrated across {self._gaps.text('gap')}, of up to "
                f"{duration_text(self._longest_gap_ns)}. If the meter ran on and only the stamps "
                "are late, give the longest step that is no gap (--max-step)."
            )
        if self._slow.count:
            yield (
                f"Sampling slows down for {self._slow.text('step')}, which are integrated. If "
                "they are gaps, give the longest step that is no gap (--max-step)."
            )
        if self.tick_ns:
            yield (
                f"The stamps are only to {duration_text(self.tick_ns)}, so the rows that share one "
                "are spread evenly over that time, and no shorter window gets an energy."
            )
        if self.burst_ns:
            yield (
                f"The samples were stamped in bursts, up to {duration_text(self.burst_ns)} apart. "
                "The whole is integrated, but no shorter window gets an energy. If the meter "
                "paused between them, give the longest step that is no gap (--max-step)."
            )
        if self._weighted_sum and abs(excess := self._plain_sum / self._weighted_sum - 1) > 0.02:
            yield (
                f"The bursts weigh samples unevenly: the plain mean differs by {excess:+.1%}. "
                "If the meter sampled evenly, ignore the time column and give its rate (--rate)."
            )
        if self._repeats.count:
            yield f"The stamp is repeated in {self._repeats.text('row')}."
        if self._longest_step_ns and not 100 <= self._longest_step_ns <= 3600e9:
            step = duration_text(self._longest_step_ns)
            yield f"Samples lie up to {step} apart, which is implausible. Check the time unit."

    def _weigh(self, values: NDArray[np.float32], steps: NDArray[np.int64]) -> None:
        self._plain_sum += float(values.mean(dtype=np.float64)) * float(steps.sum())
        self._weighted_sum += float(np.sum((values[1:] + values[:-1]) / 2 * steps))


class _Verdict(NamedTuple):
    gaps: NDArray[np.intp] = np.empty(0, np.intp)
    slow: NDArray[np.intp] = np.empty(0, np.intp)
    """Steps that are long, but among others like them."""
    has_bursts: bool = False


def _judge(steps: NDArray[np.int64]) -> _Verdict:
    usual = int(np.percentile(steps, 50, method="lower"))
    pauses = np.flatnonzero(steps > GAP_STEPS * usual)
    # Left in, many gaps would make steady steps seem uneven.
    sampling = np.delete(steps, pauses[steps[pauses] > _LONGEST_PAUSE_NS])
    low, high = (int(q) for q in np.percentile(sampling, (25, 75), method="lower"))
    is_steady = high - low <= usual / 4
    if usual == 0 or _are_bursts(steps, pauses, usual, is_steady):
        pause_ns = np.percentile(steps[pauses], 75, method="lower")
        return _Verdict(np.flatnonzero(steps > GAP_STEPS * pause_ns), has_bursts=True)
    long = pauses if is_steady else np.flatnonzero(steps > 2 * GAP_STEPS * high)
    # Where a logger slows down for a while, its steps are long beside the rest but are no gaps.
    sides = _around(steps, long, usual)
    before, after = (np.sum(GAP_STEPS * side >= steps[long, None], axis=1) for side in sides)
    is_alone = (2 * np.maximum(before, after) < _NEIGHBOURS) | (before + after < _NEIGHBOURS)
    gaps = np.union1d(long[is_alone], _gaps_in_quick_stretches(steps, usual))
    return _Verdict(gaps, long[~is_alone], not is_steady and high > GAP_STEPS * usual)


def _gaps_in_quick_stretches(steps: NDArray[np.int64], usual_ns: int) -> NDArray[np.intp]:
    """Where a logger speeds up for a while, a gap may be no longer than the usual step."""
    beside = np.maximum(steps[:-2], steps[2:])
    long = (
        np.flatnonzero((steps[1:-1] > GAP_STEPS * beside) & (beside >= _JITTERY_LOOP_STEP_NS)) + 1
    )
    nearby = np.hstack(_around(steps, long, usual_ns))
    return np.asarray(long[np.ptp(nearby, axis=1) <= nearby.min(axis=1) / 4])


def _around(
    steps: NDArray[np.int64], places: NDArray[np.intp], usual_ns: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The steps before each place, and those after it."""
    padded = np.pad(steps, _NEIGHBOURS, constant_values=usual_ns)
    nearby = np.lib.stride_tricks.sliding_window_view(padded, _NEIGHBOURS)
    return nearby[places], nearby[places + _NEIGHBOURS + 1]


def _are_bursts(
    steps: NDArray[np.int64], pauses: NDArray[np.intp], usual_ns: int, is_steady: bool
) -> bool:
    """Short pauses that recur throughout, between stamps that no meter's clock would give."""
    if len(pauses) < 3 or np.median(steps[pauses]) > _LONGEST_PAUSE_NS:
        return False
    sizes = np.diff(pauses, prepend=-1, append=len(steps))
    if sizes.max() > max(10 * np.median(sizes), len(steps) / 10) or np.median(sizes) < 2:
        return False
    if is_steady:
        return usual_ns <= _LOOP_STEP_NS and steps[pauses].sum() > 0.75 * steps.sum()
    return usual_ns <= _JITTERY_LOOP_STEP_NS

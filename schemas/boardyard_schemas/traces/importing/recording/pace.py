# SPDX-License-Identifier: Apache-2.0
"""Tells a gap, in which nothing was sampled, from a pause between bursts of late stamps."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.importing.errors import Tally
from boardyard_schemas.traces.importing.recording.samples import Window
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
        self._max_step_ns = max_step_ns
        self._gaps, self._repeats = Tally(), Tally()
        self._longest_gap_ns = self._longest_step_ns = 0
        self._plain_sum = self._weighted_sum = 0.0

    def find_gaps(self, window: Window, steps: NDArray[np.int64], first: int) -> NDArray[np.intp]:
        """The samples that follow a gap. Steps before `first` lead from no sample."""
        own, lines = steps[first:], window.lines[first:]
        if not own.size:
            return np.empty(0, np.intp)
        shortest, longest = int(own.min()), int(own.max())
        if shortest == 0:
            self._repeats.add(int(np.count_nonzero(own == 0)), int(lines[own.argmin()]))
        gaps, has_bursts = np.empty(0, np.intp), False
        if longest > GAP_STEPS * shortest:
            gaps, has_bursts = _judge(own)
        if self._max_step_ns is not None:
            gaps = np.flatnonzero(own > self._max_step_ns)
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


def _judge(steps: NDArray[np.int64]) -> tuple[NDArray[np.intp], bool]:
    """The steps that are gaps, and whether the others come in bursts."""
    low, usual, high = (int(q) for q in np.percentile(steps, (25, 50, 75), method="lower"))
    is_steady = high - low <= usual / 4
    pauses = np.flatnonzero(steps > GAP_STEPS * usual)
    if usual == 0 or _are_bursts(steps, pauses, usual, is_steady):
        pause_ns = np.percentile(steps[pauses], 75, method="lower")
        return np.flatnonzero(steps > GAP_STEPS * pause_ns), True
    long = pauses if is_steady else np.flatnonzero(steps > 2 * GAP_STEPS * high)
    # Where a logger slows down for a while, its steps are long beside the rest but are no gaps.
    padded = np.pad(steps, _NEIGHBOURS, constant_values=usual)
    nearby = np.lib.stride_tricks.sliding_window_view(padded, _NEIGHBOURS)
    sides = np.median(nearby[long], axis=1), np.median(nearby[long + _NEIGHBOURS + 1], axis=1)
    is_alone = steps[long] > GAP_STEPS * np.maximum(*sides)
    is_uneven = not is_steady and high > GAP_STEPS * usual
    return long[is_alone], is_uneven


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

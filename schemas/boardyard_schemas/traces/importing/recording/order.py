# SPDX-License-Identifier: Apache-2.0
"""Puts stamps in order, and counts them from the first."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.errors import Tally
from boardyard_schemas.traces.importing.planning.clock import Clock
from boardyard_schemas.traces.importing.recording.samples import WINDOW_SAMPLES, Window
from boardyard_schemas.traces.models import MAX_TIME_NS

_NEAR_STEPS = 3
"""A stamp that goes back no further than this belongs to a row that was only written late."""


class Order:
    def __init__(self, clock: Clock) -> None:
        self.zero_ns: int | None = None
        """What the file's clock showed in the first row."""
        self.restarts = Tally()
        self._clock = clock
        self._shift_ns = 0
        self._last_ns: int | None = None
        self._late, self._stray = Tally(), Tally()
        self._was_sorted = False

    def mend(self, window: Window) -> tuple[Window, NDArray[np.int64], NDArray[np.intp]]:
        """Gives the window, the step to each sample, and the samples at which a clock restarts."""
        if self.zero_ns is None:
            window = self._sort_if_jumbled(window)
            self.zero_ns = int(window.times_ns[0])
            self._shift_ns = -self.zero_ns
        window = window._replace(times_ns=window.times_ns + self._shift_ns)
        steps, restarts = self._steps(window), np.empty(0, np.intp)
        if steps.min() < 0:
            window, restarts = self._go_forwards(window)
            steps = self._steps(window)
        self._last_ns = int(window.times_ns[-1])
        if self._last_ns >= MAX_TIME_NS - 1 or window.times_ns[0] < -MAX_TIME_NS:
            raise refusal(
                "The stamps reach more than 104 days from the first.",
                "Correct the stamp or the time unit (--time-unit), or split the file.",
                int(window.lines[np.argmax(window.times_ns >= MAX_TIME_NS - 1)]),
            )
        return window, steps, restarts

    def warnings(self) -> Iterator[str]:
        if self._was_sorted:
            yield "The stamps go backwards throughout, so the rows are sorted by time."
        if self._late.count:
            yield f"Time goes backwards a little in {self._late.text('row')}; they are sorted."
        if self._stray.count:
            yield f"Left out, as time goes backwards around them: {self._stray.text('row')}."
        if self.restarts.count:
            yield (
                f"Time goes backwards {self.restarts.text('time')}. That is taken as the clock "
                "restarting: the rows follow on after a gap, and count in the figures. If they "
                "repeat earlier rows, remove them."
            )

    def _steps(self, window: Window) -> NDArray[np.int64]:
        times = window.times_ns
        steps = np.empty_like(times)
        np.subtract(times[1:], times[:-1], out=steps[1:])
        steps[0] = 0 if self._last_ns is None else times[0] - self._last_ns
        return steps

    def _sort_if_jumbled(self, window: Window) -> Window:
        steps = np.diff(window.times_ns)
        back, forth = np.flatnonzero(steps < 0), np.count_nonzero(steps > 0)
        if not len(back) or (forth and (len(back) < 3 or 4 * len(back) < forth)):
            return window
        # Numbers in no order may be durations. A window of this very size has others after it.
        is_dated = self._clock.zero != "own"
        if window.size == WINDOW_SAMPLES or (forth and not is_dated):
            raise refusal(
                f"{self._clock} goes backwards here and {len(back) - 1:,} more times.",
                "Sort the rows by time, or give another column (--column time=NAME:UNIT).",
                int(window.lines[back[0] + 1]),
            )
        self._was_sorted = True
        backwards = window.take(slice(None, None, -1))
        return backwards.take(np.argsort(backwards.times_ns, kind="stable"))

    def _go_forwards(self, window: Window) -> tuple[Window, NDArray[np.intp]]:
        steps = self._steps(window)
        usual_ns = int(np.median(steps[steps > 0])) if steps.max() > 0 else 1
        if wrap_ns := self._clock.wrap_ns:
            wraps = (steps < -0.75 * wrap_ns).astype(np.int64) - (steps > 0.75 * wrap_ns)
            window = self._shifted(window, wraps * wrap_ns)
        window = self._without_strays(window, _NEAR_STEPS * usual_ns)
        steps = self._steps(window)
        # Early on, a restart goes back only a little: to the first stamp, and on from there.
        starts_over = window.times_ns == (self.zero_ns or 0) + self._shift_ns
        starts_over &= np.append(steps[1:], 0) < -steps
        restarts = np.flatnonzero(steps < np.where(starts_over, -1, -_NEAR_STEPS) * usual_ns)
        if restarts.size:
            self.restarts.add(restarts.size, int(window.lines[restarts[0]]))
            shifts = np.zeros_like(steps)
            shifts[restarts] = usual_ns - steps[restarts]
            window = self._shifted(window, shifts)
        if (late := np.flatnonzero(self._steps(window) < 0)).size:
            self._late.add(late.size, int(window.lines[late[0]]))
            window = window.take(np.argsort(window.times_ns, kind="stable"))
            if self._last_ns is not None:
                np.maximum(window.times_ns, self._last_ns, out=window.times_ns)
        return window, restarts

    def _without_strays(self, window: Window, far_ns: int) -> Window:
        """A stray's stamp is far off, while its neighbours' follow each other."""
        times, steps = window.times_ns, self._steps(window)
        before, after = steps[1:-1], steps[2:]
        is_far = np.minimum(before, after) < -far_ns
        across = times[2:] - times[:-2]
        strays = np.flatnonzero(is_far & (np.abs(across) <= far_ns)) + 1
        if not strays.size:
            return window
        self._stray.add(strays.size, int(window.lines[strays[0]]))
        return window.take(np.delete(np.arange(window.size), strays))

    def _shifted(self, window: Window, shifts_ns: NDArray[np.int64]) -> Window:
        """Each shift moves its sample and all later ones."""
        totals_ns = np.cumsum(shifts_ns)
        self._shift_ns += int(totals_ns[-1])
        if abs(self._shift_ns) > 2**62 + 2**61:
            raise refusal("The stamps jump back and forth by decades.", "Correct them.")
        return window._replace(times_ns=window.times_ns + totals_ns)

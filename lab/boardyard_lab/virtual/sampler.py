# SPDX-License-Identifier: Apache-2.0
"""Turns a board's activity into blocks of power samples, across power cycles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.meters.protocol import SampleBlock
from boardyard_lab.virtual.power_model import CoreUsage, GpuUsage, RadioUsage, energy_nj
from boardyard_lab.virtual.rings import HEARTBEAT_NS, Activity
from boardyard_lab.virtual.states import PERIOD_NS, RAILS
from boardyard_lab.virtual.timeline import Timeline

BLOCK_SAMPLES = 10_000
MAX_BACKLOG_NS = 5_000_000_000
"""A sampler that falls further behind than this leaves a gap."""
_RESOLUTION_STAMPS = 1 << 15


class Sampler:
    """Makes one block after another from `history`, a list that the board keeps up to date."""

    def __init__(self, history: Sequence[Activity], start_ns: int, samples: int = BLOCK_SAMPLES):
        self._history = history
        self._offsets_ns = np.arange(samples + 1) * PERIOD_NS
        self._start_ns = start_ns - start_ns % PERIOD_NS
        self._followers: dict[Activity, _Follower] = {}

    @property
    def next_end_ns(self) -> int:
        return self._start_ns + int(self._offsets_ns[-1])

    def next_block(self, now_ns: int) -> SampleBlock | None:
        """The next block, if it had ended by `now_ns`. Time whose stamps were lost is skipped."""
        self._follow(now_ns)
        if self.next_end_ns > now_ns:
            return None
        edges_ns = self._start_ns + self._offsets_ns
        energy = np.zeros((len(RAILS), len(edges_ns) - 1))
        digital = np.zeros(len(edges_ns) - 1, np.uint32)
        stall_ns = 0
        for activity, follower in self._followers.items():
            if activity.on_ns < self.next_end_ns:
                powered_ns = np.clip(edges_ns, activity.on_ns, activity.off_ns)
                stall_ns = max(stall_ns, follower.longest_stall_ns(int(powered_ns[-1])))
                follower.consume(powered_ns, energy, digital)
        block = SampleBlock(
            self._start_ns, (energy / PERIOD_NS).astype(np.float32), digital, stall_ns
        )
        self._start_ns = self.next_end_ns
        return block

    def _follow(self, now_ns: int) -> None:
        for activity in self._history:
            if activity not in self._followers and self._lies_ahead(activity):
                self._followers[activity] = _Follower(activity, self._start_ns)
        known_from_ns = now_ns - MAX_BACKLOG_NS
        for follower in self._followers.values():
            known_from_ns = max(known_from_ns, follower.refresh())
        if known_from_ns > self._start_ns:
            self._start_ns = known_from_ns + -known_from_ns % PERIOD_NS
            for follower in self._followers.values():
                follower.skip_to(self._start_ns)
        self._followers = {
            activity: follower
            for activity, follower in self._followers.items()
            if self._lies_ahead(activity)
        }

    def _lies_ahead(self, activity: Activity) -> bool:
        return activity.off_ns is None or activity.off_ns > self._start_ns


class _Follower:
    """The timelines of one spell of power."""

    def __init__(self, activity: Activity, start_ns: int) -> None:
        self._on_ns = activity.on_ns
        self._cores = [Timeline(ring, CoreUsage(), activity.on_ns) for ring in activity.cores]
        self._heartbeat = Timeline(activity.heartbeat, CoreUsage(), activity.on_ns)
        self._radio = Timeline(activity.radio, RadioUsage(), activity.on_ns)
        self._gpu = Timeline(activity.gpu, GpuUsage(), activity.on_ns)
        self._timelines = (*self._cores, self._heartbeat, self._radio, self._gpu)
        self.refresh()
        self.skip_to(start_ns)

    def refresh(self) -> int:
        """Read the rings, and return the time up to which stamps were lost, or 0."""
        for timeline in self._timelines:
            timeline.refresh()
        known_from_ns = max(part.known_from_ns for part in (*self._cores, self._gpu))
        return known_from_ns if known_from_ns > self._on_ns else 0

    def skip_to(self, time_ns: int) -> None:
        for timeline in self._timelines:
            timeline.skip_to(time_ns)

    def longest_stall_ns(self, end_ns: int) -> int:
        frozen_ns = self._heartbeat.longest_silence_ns(end_ns) - HEARTBEAT_NS
        return max(frozen_ns, *(core.longest_silence_ns(end_ns) for core in self._cores))

    def consume(
        self, edges_ns: NDArray[np.int64], energy: NDArray[np.float64], digital: NDArray[np.uint32]
    ) -> None:
        """Add the activity between the edges to `energy` and `digital`."""
        cores = [core.consume(edges_ns) for core in self._cores]
        for bit, (awake_ns, *_) in enumerate(cores):
            digital |= (awake_ns >= PERIOD_NS / 2).astype(np.uint32) << np.uint32(bit)
        self._heartbeat.skip_to(int(edges_ns[-1]))
        radio, gpu = self._radio.consume(edges_ns), self._gpu.consume(edges_ns)
        energy += energy_nj(np.diff(edges_ns), cores, radio, gpu)


def resolution_ns(history: Sequence[Activity]) -> int:
    """The median time between the latest stamps of cores that were awake, or else the period."""
    spacings = [np.empty(0, np.int64)]
    for ring in history[-1].cores if history else ():
        _, stamps = ring.read(max(0, ring.written - _RESOLUTION_STAMPS))
        spacings.append(np.diff(stamps["time_ns"])[stamps["state"][:-1] != 0])
    spacing_ns = np.concatenate(spacings)
    return max(PERIOD_NS, int(np.median(spacing_ns))) if len(spacing_ns) else PERIOD_NS

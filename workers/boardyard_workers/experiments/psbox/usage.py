# SPDX-License-Identifier: Apache-2.0
"""Who used the hardware when, and the accounting that divides each power sample by that.

This is the baseline that psbox is compared with, and it gets every advantage: the lab meter's
own samples, use at the kernel's finest, and a radio's tail billed to whoever sent last.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.psbox.kernel_trace import Frame, KernelTrace

RADIO_STREAMS = 2
RADIO_TAIL_NS = 50_000_000

Span = tuple[int, int]
Times = NDArray[np.int64]


@dataclass(frozen=True)
class Usage:
    """Stretches in which one core, stream or queue was busy. They may overlap."""

    app: list[Span]
    others: list[Span]

    def app_share(self, edges_ns: Times) -> NDArray[np.float64]:
        """Of each sample. One in which nobody used the hardware is nobody's."""
        own, others = (np.diff(time_until(spans, edges_ns)) for spans in (self.app, self.others))
        share: NDArray[np.float64] = own / np.maximum(own + others, 1)
        return share


def time_until(spans: Iterable[Span], times_ns: Times) -> Times:
    """How much of the spans, all added up, lies before each time."""
    starts, ends = np.sort(np.array([*spans], np.int64).reshape(-1, 2), axis=0).T

    def time_since(events_ns: Times) -> Times:
        passed = np.searchsorted(events_ns, times_ns)
        since: Times = passed * times_ns - np.append(0, events_ns.cumsum())[passed]
        return since

    return time_since(starts) - time_since(ends)


def cpu_usage(trace: KernelTrace, app_pids: set[int]) -> Usage:
    """psbox's own threads are nobody's rivals."""
    usage = Usage([], [])
    for turn in (turn for turns in trace.cores.values() for turn in turns):
        if turn.pid in app_pids:
            usage.app.append((turn.start_ns, turn.end_ns))
        elif not turn.name.startswith(("psbox_idle/", "psbox_turns")):
            usage.others.append((turn.start_ns, turn.end_ns))
    return usage


def gpu_usage(trace: KernelTrace, app_pids: set[int]) -> Usage:
    usage = Usage([], [])
    for job in trace.jobs:
        (usage.app if job.pid in app_pids else usage.others).append((job.start_ns, job.end_ns))
    return usage


def radio_usage(frames: list[Frame], app_uid: int, tail_ns: int = RADIO_TAIL_NS) -> Usage:
    """A frame counts from when a stream was free for it, not while it waits in the radio."""
    usage = Usage([], [])
    for number, frame in enumerate(frames):
        free_ns = frames[number - RADIO_STREAMS].done_ns if number >= RADIO_STREAMS else 0
        end_ns = frame.done_ns + tail_ns
        if number + 1 < len(frames):
            end_ns = min(end_ns, max(frames[number + 1].sent_ns, frame.done_ns))
        spans = usage.app if frame.uid == app_uid else usage.others
        spans.append((max(frame.sent_ns, free_ns), end_ns))
    return usage

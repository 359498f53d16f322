# SPDX-License-Identifier: Apache-2.0
"""The psbox experiment's reading of ftrace, and its baseline."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_workers.experiments import InvalidMeasurementError
from boardyard_workers.experiments.psbox.kernel_trace import Frame, KernelTrace, Turn
from boardyard_workers.experiments.psbox.summary import spread_pct
from boardyard_workers.experiments.psbox.usage import Usage, cpu_usage, gpu_usage, radio_usage

MS = 1_000_000
TRACE = """\
# entries-in-buffer/entries-written: 9/9   #P:2
  <idle>-0 [000]  4.000001: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 x
  sh-70 [000]  4.000002: sched_process_fork: comm=sh pid=70 child_comm=sh child_pid=71
  a b-71 [001]  4.000002: sched_process_fork: comm=a b pid=71 child_comm=a b child_pid=72
  sh-70 [000]  4.000005: sched_switch: prev_comm=a b prev_pid=70 prev_prio=120 x
  <idle>-0 [000]  4.000007: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 x
  xz-80 [000]  4.000009: sched_switch: prev_comm=xz prev_pid=80 prev_prio=120 x
  x-9 [001]  4.000010: psbox_balloon: box=1 hardware=2 start_ns=5 end_ns=8
  x-9 [001]  4.000011: radio_send: frame=3 bytes=60 uid=1000
  x-9 [001]  4.000012: radio_done: frame=2
  x-9 [000]  4.000013: radio_done: frame=3
"""

spans = st.lists(st.lists(st.integers(0, 60), min_size=2, max_size=2).map(sorted), max_size=8)


def test_a_trace_gives_turns_families_balloons_and_frames():
    (trace := KernelTrace()).read(TRACE)
    own, other = (4_000_001_000, 4_000_005_000), (4_000_007_000, 4_000_009_000)
    assert trace.cores == {0: [Turn(*own, 70, "a b"), Turn(*other, 80, "xz")]}
    assert (trace.family(70), trace.family(71)) == ({70, 71, 72}, {71, 72})
    assert trace.balloons == {2: [(5, 8)]}
    assert trace.frames == [Frame(4_000_011_000, 4_000_013_000, 1000)]
    assert cpu_usage(trace, {70}) == Usage([own], [other])


def test_a_gpu_job_is_its_submitters_even_if_a_fence_is_used_again():
    lines = [
        "kworker/u8:1-9 [000]  4.000001: drm_sched_process_job: fence=c signaled",
        "python3.13-71 [000]  4.000002: drm_sched_job: entity=e, id=1, fence=a, ring=v3d_csd",
        "kworker/u8:1-9 [001]  4.000003: drm_run_job: entity=e, id=1, fence=a, ring=v3d_csd",
        "kworker/u8:1-9 [001]  4.000004: drm_run_job: entity=f, id=7, fence=b, ring=v3d_bin",
        "<idle>-0 [000]  4.000005: drm_sched_process_job: fence=b signaled",
        "<idle>-0 [000]  4.000006: drm_sched_process_job: fence=a signaled",
        "python3.13-80 [000]  4.000007: drm_sched_job: entity=f, id=8, fence=a, ring=v3d_csd",
        "kworker/u8:1-9 [001]  4.000008: drm_run_job: entity=f, id=8, fence=a, ring=v3d_csd",
        "<idle>-0 [000]  4.000009: drm_sched_process_job: fence=a signaled",
    ]
    (trace := KernelTrace()).read("\n".join(lines))
    at = [4_000_000_000 + 1000 * us for us in range(10)]
    assert gpu_usage(trace, {71}) == Usage([(at[3], at[6])], [(at[4], at[5]), (at[8], at[9])])


def test_a_trace_that_lost_events_is_unusable():
    with pytest.raises(InvalidMeasurementError):
        KernelTrace().read(TRACE.replace("9/9", "9/12"))


@given(spans, spans, st.integers(1, 7), st.sampled_from([0, 10**17]))
def test_each_sample_is_divided_by_use(app, others, period, uptime):
    def use(chosen, start):
        return sum(a <= t < b for a, b in chosen for t in range(start, start + period))

    edges = range(0, 70, period)
    expected = [use(app, start) / (use(app + others, start) or 1) for start in edges[:-1]]
    usage = Usage(*([(a + uptime, b + uptime) for a, b in each] for each in (app, others)))
    assert usage.app_share(np.array(edges) + uptime).tolist() == pytest.approx(expected)


def test_a_frame_counts_once_it_has_a_stream_and_the_last_sender_pays_the_tail():
    frames = [Frame(0, 3, 7), Frame(0, 4, 0), Frame(0, 6, 7), Frame(20, 23, 0)]
    assert radio_usage(frames, 7) == Usage([(0, 3), (3, 20)], [(0, 4), (20, 23 + 50 * MS)])


def test_a_spread_is_the_range_over_the_mean():
    assert spread_pct([9, 10, 11, 10]) == 20

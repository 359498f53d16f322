# SPDX-License-Identifier: Apache-2.0
"""The power model, fed with made-up stamps and checked against plain arithmetic."""

import io
import os
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.meters.wire import encode_block, read_block
from boardyard_lab.virtual.rings import RING_STAMPS, create_activity
from boardyard_lab.virtual.sampler import MAX_BACKLOG_NS, Sampler, resolution_ns
from boardyard_lab.virtual.states import PERIOD_NS, RAILS, GpuState, RadioState

T0 = 10**16  # months of uptime: past what a float holds to the nanosecond
MS = 1_000_000
SAMPLES = 7
# As docs/reference/virtual-boards.md has them, by a core's state.
VOLTS = [0, 1.2, 0.7, 0.85, 1.0, 1.2]
STATIC_W = {"cpu": 0.06, "dram": 0.09, "soc": 0.39, "radio": 0.01, "gpu": 0.0}


def powered(on_ns, off_ns=None, cores=2):
    activity, fd = create_activity(cores, on_ns)
    os.close(fd)
    activity.off_ns = off_ns
    return activity


def stamp(ring, time_ns, instructions=0, accesses=0, state=1):
    ring.slots[ring.written % RING_STAMPS] = (time_ns, instructions, accesses, state)
    ring.counter += 1


def drain(sampler, now_ns):
    return list(iter(lambda: sampler.next_block(now_ns), None))


@st.composite
def core_stamps(draw, on_ns):
    steps = draw(st.lists(st.integers(1, 45_000), max_size=12))
    stamps, state = [], 0
    for time_ns in list(accumulate(steps, initial=on_ns))[1:]:
        instructions = draw(st.integers(0, 4600)) if state else 0
        state = draw(st.integers(0 if state else 1, len(VOLTS) - 1))
        stamps.append((time_ns, instructions, draw(st.integers(0, instructions)), state))
    return stamps


@st.composite
def spells(draw):
    """One or two spells of power, as (on_ns, off_ns, each core's stamps)."""
    found, off_ns = [], T0
    for _ in range(draw(st.integers(1, 2))):
        on_ns = off_ns + draw(st.integers(0, 90_000))
        cores = [draw(core_stamps(on_ns)) for _ in range(2)]
        last_ns = max([on_ns] + [stamps[-1][0] for stamps in cores if stamps])
        off_ns = last_ns + draw(st.integers(1, 90_000))
        found.append((on_ns, off_ns, cores))
    return found


def slow_energy_nj(rail, history, start_ns, end_ns):
    def overlap(a, b):
        return max(0, min(b, end_ns) - max(a, start_ns))

    total = 0
    for on_ns, off_ns, cores in history:
        total += overlap(on_ns, off_ns) * STATIC_W[rail]
        shared_nj = [0] * len(cores)
        for core, stamps in enumerate(cores):
            for (a, _, _, state), (b, count, accesses, _) in pairwise([*stamps, (off_ns, 0, 0, 0)]):
                part, swing = overlap(a, b) / (b - a), (VOLTS[state] / 1.2) ** 2
                clocked_ns = b - a if state == 1 else count * 5
                if rail == "dram":
                    total += part * accesses * 0.15
                elif rail == "cpu":
                    total += part * swing * (clocked_ns * 0.22 + count * 0.08 + accesses * 0.05)
                    shared_nj[core] += part * swing * clocked_ns * 0.15
        total += max(shared_nj)
    return total


@given(spells(), st.integers(0, 20))
def test_every_sample_matches_a_slow_integration(history, late_samples):
    activities = [powered(on_ns, off_ns) for on_ns, off_ns, _ in history]
    for activity, (_, _, cores) in zip(activities, history, strict=True):
        for ring, stamps in zip(activity.cores, cores, strict=True):
            for each in stamps:
                stamp(ring, *each)
    start_ns = T0 + late_samples * PERIOD_NS
    blocks = drain(Sampler(activities, start_ns, SAMPLES), history[-1][1] + 400_000)

    power_w = np.hstack([block.values for block in blocks])
    edges = [start_ns + n * PERIOD_NS for n in range(power_w.shape[1] + 1)]
    assert [block.start_ns for block in blocks] == edges[:-1:SAMPLES]
    expected = [
        [slow_energy_nj(rail, history, a, b) / PERIOD_NS for a, b in pairwise(edges)]
        for rail in RAILS
    ]
    np.testing.assert_allclose(power_w, expected, rtol=1e-5, atol=1e-9)


@given(spells(), st.integers(0, 100_000))
def test_instructions_keep_their_energy_when_stamps_come_after_their_block(history, delay_ns):
    (on_ns, off_ns, cores), *_ = history
    activity = powered(on_ns)
    sampler, blocks = Sampler([activity], T0, SAMPLES), []
    for now_ns in range(T0, off_ns + 400_000, 30_000):
        for ring, stamps in zip(activity.cores, cores, strict=True):
            for each in stamps[ring.written :]:
                if each[0] + delay_ns <= now_ns:
                    stamp(ring, *each)
        blocks += drain(sampler, now_ns)

    # This rail does not depend on when the cores were awake, which a late stamp can blur.
    row = RAILS.index("dram")
    end_ns = blocks[-1].start_ns + SAMPLES * PERIOD_NS
    energy_nj = sum(float(block.values[row].sum()) for block in blocks) * PERIOD_NS
    expected_nj = slow_energy_nj("dram", [(on_ns, end_ns, cores)], T0, end_ns)
    assert energy_nj == pytest.approx(expected_nj, rel=1e-5)


def test_a_core_shows_as_awake_in_the_samples_that_it_mostly_ran_in():
    activity = powered(T0)
    stamp(activity.cores[1], T0 + 14_000)
    stamp(activity.cores[1], T0 + 43_000, state=0)
    block = Sampler([activity], T0, SAMPLES).next_block(T0 + MS)
    assert block.digital.tolist() == [0, 2, 2, 2, 0, 0, 0]


def test_two_cores_draw_less_than_twice_one():
    activity = powered(T0)
    stamp(activity.cores[0], T0 + 10_000)
    stamp(activity.cores[1], T0 + 20_000)
    cpu_w = Sampler([activity], T0, 3).next_block(T0 + MS).values[RAILS.index("cpu")]
    assert cpu_w.tolist() == pytest.approx([0.06, 0.43, 0.65])


def test_the_radio_draws_by_its_state():
    activity = powered(T0)
    for number, state in enumerate(reversed(RadioState), start=1):
        activity.radio.append(T0 + number * PERIOD_NS, state)
    block = Sampler([activity], T0, 5).next_block(T0 + MS)
    assert block.values[RAILS.index("radio")] == pytest.approx([0.01, 0.76, 0.61, 0.26, 0.01])
    assert block.longest_stall_ns == 0


def test_the_gpus_work_costs_the_same_however_slow_and_less_where_queues_overlap():
    def gpu_nj(state, periods):
        activity = powered(T0)
        stamp(activity.gpu, T0, state=state)
        stamp(activity.gpu, T0 + periods * PERIOD_NS, 1000, 100, GpuState.IDLE)
        stamp(activity.gpu, T0 + (periods + 2) * PERIOD_NS, state=GpuState.GATED)
        block = Sampler([activity], T0, 6).next_block(T0 + MS)
        return block.values[RAILS.index("gpu")] * PERIOD_NS

    assert gpu_nj(GpuState.ONE_QUEUE, 1) == pytest.approx([6500, 500, 500, 0, 0, 0])
    assert gpu_nj(GpuState.ONE_QUEUE, 2) == pytest.approx([3250, 3250, 500, 500, 0, 0])
    assert gpu_nj(GpuState.MORE_QUEUES, 1) == pytest.approx([4500, 500, 500, 0, 0, 0])


def stalls_ms(activity, until_ms):
    blocks = drain(Sampler([activity], T0), T0 + until_ms * MS)
    return [block.longest_stall_ns // MS for block in blocks]


def test_start_up_sleep_and_a_parked_core_are_not_stalls():
    activity = powered(T0)
    stamp(activity.cores[0], T0 + 250 * MS)
    stamp(activity.cores[0], T0 + 252 * MS, state=0)
    assert stalls_ms(activity, 500) == [0, 0, 2, 0, 0]


def test_a_stall_counts_from_its_start_and_ends_with_the_power():
    activity = powered(T0, off_ns=T0 + 320 * MS)
    stamp(activity.cores[0], T0 + 50 * MS)
    assert stalls_ms(activity, 500) == [50, 150, 250, 270, 0]


def test_an_emulator_frozen_while_its_cores_sleep_is_a_stall():
    activity = powered(T0)
    for time_ms in (0, 50, 100, 390):
        stamp(activity.heartbeat, T0 + time_ms * MS)
    assert stalls_ms(activity, 400) == [0, 50, 150, 240]


def test_an_overrun_ring_leaves_a_gap():
    activity = powered(T0, cores=1)
    ring, sampler = activity.cores[0], Sampler([activity], T0)
    stamp(ring, T0)
    assert sampler.next_block(T0 + 100 * MS).start_ns == T0

    numbers = np.arange(1, RING_STAMPS + 100_000)
    kept = numbers[-RING_STAMPS:]
    ring.slots[kept % RING_STAMPS] = (0, 4000, 0, True)
    ring.slots["time_ns"][kept % RING_STAMPS] = T0 + 100 * MS + kept * 5_000
    ring.counter += len(numbers)
    block = sampler.next_block(T0 + 4000 * MS)
    assert block.start_ns == T0 + 600 * MS + PERIOD_NS
    assert np.ptp(block.values[0]) < 1e-6
    assert resolution_ns([activity]) == PERIOD_NS


def test_a_sampler_far_behind_leaves_a_gap():
    sampler = Sampler([], T0)
    assert sampler.next_block(T0 + MAX_BACKLOG_NS + 700 * MS).start_ns == T0 + 700 * MS


def test_resolution_leaves_out_the_time_asleep():
    activity = powered(T0)
    for burst in range(5):
        stamp(activity.cores[0], T0 + burst * MS)
        stamp(activity.cores[0], T0 + burst * MS + 37_000, state=0)
    assert resolution_ns([activity]) == 37_000


def test_a_block_crosses_the_wire_whole_or_not_at_all():
    activity = powered(T0 + 15_000)
    stamp(activity.cores[0], T0 + 20_000)
    block = Sampler([activity], T0, SAMPLES).next_block(T0 + MS)
    encoded = encode_block(block)
    np.testing.assert_equal(vars(read_block(io.BytesIO(encoded).read)), vars(block))
    for size in range(len(encoded)):
        with pytest.raises(EOFError):
            read_block(io.BytesIO(encoded[:size]).read)

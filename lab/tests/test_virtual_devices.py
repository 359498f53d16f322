# SPDX-License-Identifier: Apache-2.0
"""The models of the clock, the radio and the meter's port, without QEMU."""

import os
import time
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.virtual.bridge import Bus, BusError
from boardyard_lab.virtual.devices import clock, meter, radio
from boardyard_lab.virtual.devices.air import Air
from boardyard_lab.virtual.rings import create_activity
from boardyard_lab.virtual.states import RadioState

MS = 1_000_000


@pytest.fixture
def board():
    activity, fd = create_activity(2, 0)
    yield activity, Bus(activity_fd=fd)
    os.close(fd)


def test_a_clock_level_reaches_the_cores_and_a_reset_takes_it_back(board):
    activity, bus = board
    device = clock.Clock(bus)
    levels = range(device.read(clock.LEVELS, 4))
    assert [device.read(clock.FIRST_MHZ + 4 * n, 4) for n in levels] == [0, 50, 100, 150, 200]
    device.write(clock.LEVEL, 4, 2)
    with pytest.raises(BusError):
        device.write(clock.LEVEL, 4, 5)
    assert (device.read(clock.LEVEL, 4), activity.clock_word[0]) == (2, 2 << 16 | 100)
    device.reset()
    assert activity.clock_word[0] == 0


@given(
    st.lists(st.tuples(st.integers(0, 60 * MS) | st.just(0), st.integers(0, 1500)), min_size=1),
    st.integers(1, 70 * MS),
)
def test_the_radios_states_follow_from_its_frames_however_it_is_woken(frames, nap_ns):
    stamps = []
    air = Air(lambda *stamp: stamps.append(stamp))
    free_ns, spans = [0, 0], []
    for sent_ns, (gap_ns, length) in zip(accumulate(gap for gap, _ in frames), frames, strict=True):
        air.advance(max(sent_ns - nap_ns, sent_ns - gap_ns))
        air.advance(sent_ns)
        air.send(length)
        start_ns = max(sent_ns, min(free_ns))
        spans.append((start_ns, start_ns + 200_000 + 2000 * length))
        free_ns = [max(free_ns), spans[-1][1]]
    air.advance(10**15)

    def expected(time_ns):
        if streams := sum(start <= time_ns < end for start, end in spans):
            return RadioState.TAIL + streams
        return any(0 <= time_ns - end < 50 * MS for _, end in spans)

    for (start_ns, state), (end_ns, _) in pairwise(stamps):
        assert start_ns == end_ns or state == expected(start_ns) == expected(end_ns - 1)
    assert stamps[-1] == (max(free_ns) + 50 * MS, RadioState.ASLEEP)
    assert air.finished == len(frames)


def test_the_tail_can_be_saved_and_restored():
    stamps = []
    air = Air(lambda *stamp: stamps.append(stamp))
    air.send(400)
    air.advance(21 * MS)
    assert air.tail_ns == 30 * MS
    air.set_tail(0)
    air.advance(100 * MS)
    air.set_tail(30 * MS)
    air.advance(200 * MS)
    assert stamps == [(0, 2), (MS, 1), (21 * MS, 0), (100 * MS, 1), (130 * MS, 0)]


def test_the_radio_interrupts_until_it_is_asked_and_refuses_what_it_cannot_hold(board):
    activity, bus = board
    device = radio.Radio(bus)
    with pytest.raises(BusError):
        device.write(radio.SEND, 4, 4000)
    device.write(radio.SEND, 4, 100)
    time.sleep(max(0, device.due_ns - time.monotonic_ns()) / 1e9)
    device.wake()
    assert bus.level
    assert (device.read(radio.FINISHED, 4), bus.level) == (1, False)
    assert activity.radio.read(0)[1]["state"][:2].tolist() == [2, 1]


def test_the_meter_leaves_out_rails_that_the_driver_has_no_ring_for():
    span, ring = np.zeros(2, "<u8"), np.zeros(meter.RING_ENTRIES, "<u8")
    meter.Rings(span.data, [ring.data]).add(0, np.float32([[0.5], [9]]))
    assert ring[1] == 5000


def test_the_meters_rings_hold_running_totals_and_mark_a_gap():
    span, ring = np.zeros(2, "<u8"), np.zeros(meter.RING_ENTRIES, "<u8")
    rings = meter.Rings(span.data, [ring.data])
    first = 5 * meter.RING_ENTRIES - 1
    rings.add(first * 10_000, np.float32([[0.5, 0.25]]))
    rings.add((first + 2) * 10_000, np.float32([[1]]))
    assert span.tolist() == [first, first + 3]
    assert ring[[-1, 0, 1, 2]].tolist() == [0, 5000, 7500, 17500]
    rings.add((first + 9) * 10_000, np.float32([[1]]))
    assert span.tolist() == [first + 9, first + 10]

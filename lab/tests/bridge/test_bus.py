# SPDX-License-Identifier: Apache-2.0
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_lab.virtual.bridge import Bus, BusError, Ram

BASE, SECURE_BASE, SIZE = 0x4000_0000, 0x0E00_0000, 0x2000


@pytest.fixture(scope="module")
def rams():
    made = {"ram": Ram.create(BASE, SIZE), "secure_ram": Ram.create(SECURE_BASE, SIZE)}
    yield made
    for ram in made.values():
        os.close(ram.fd)


@settings(derandomize=True)
@given(start=st.integers(-8, SIZE + 8), length=st.integers(-8, SIZE + 8))
def test_memory_is_exactly_what_was_asked_for_or_an_error(rams, start, length):
    bus = Bus(**rams)
    if start < 0 or length < 0 or start + length > SIZE:
        with pytest.raises(BusError, match="not in the board's RAM"):
            bus.memory(BASE + start, length)
    else:
        written = os.urandom(length)
        bus.memory(BASE + start, length)[:] = written
        assert os.pread(rams["ram"].fd, length, start) == written


def test_secure_ram_is_in_reach_only_while_claimed_even_through_an_old_view(rams):
    bus, fd = Bus(**rams), rams["secure_ram"].fd
    os.pwrite(fd, b"secret", 16)
    with pytest.raises(BusError, match="not claimed"):
        bus.memory(SECURE_BASE + 16, 6)

    bus.claimed = True
    view = bus.memory(SECURE_BASE + 16, 6)
    assert view == b"secret"

    bus.claimed = False
    assert view == bytes(6)
    view[:] = b"forged"
    assert os.pread(fd, 6, 16) == b"secret"

    bus.claimed = True
    assert view == b"secret"


def test_only_changes_of_the_line_are_passed_on():
    seen = []
    bus = Bus(on_interrupt=seen.append)
    for level in (False, True, True, 4, False):
        bus.interrupt(level)
    assert seen == [True, False]

# SPDX-License-Identifier: Apache-2.0
"""A virtual Pi's disks through its daemon, with the board off."""

import random
from contextlib import closing

import pytest
from lab.tests.loopback_lab import Lab

from boardyard_lab.daemon_link import DaemonLink
from boardyard_lab.errors import BadRequestError, LabError
from boardyard_lab.media import MAX_PIECE_BYTES
from boardyard_lab.rig import Rig

INVENTORY = """
boards:
  - {name: pi, kind: rpi3, virtual: {disk_mib: 4}}
  - {name: other, kind: virt, virtual: {disk_mib: 4}}
"""


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with closing(Lab(tmp_path_factory.mktemp("pi"), INVENTORY)) as lab:
        lab.start_daemon()
        yield DaemonLink(f"127.0.0.1:{lab.ports[0]}", "pi")


def test_contents_are_what_was_written_and_zeros(daemon):
    card, chance = Rig("pi", daemon).medium("sd"), random.Random(1)
    written = {
        0: chance.randbytes(1),
        (1 << 31) - 7: chance.randbytes(MAX_PIECE_BYTES + 100),
        card.size - 513: chance.randbytes(513),
    }
    for offset, data in written.items():
        card.write(offset, data)
    for offset, data in written.items():
        assert card.read(offset, len(data)) == data
    pieces = list(card.contents())
    assert all(card.read(offset, len(data)) == data for offset, data in pieces)
    found, given = b"".join(data for _, data in pieces), b"".join(written.values())
    assert found.replace(b"\0", b"") == given.replace(b"\0", b"")
    assert list(Rig("pi", daemon).medium("usb").contents()) == []

    card.erase()
    assert list(card.contents()) == []
    assert card.read(card.size - 513, 513) == bytes(513)


def test_a_write_past_the_end_writes_nothing(daemon):
    stick = Rig("pi", daemon).medium("usb")
    with pytest.raises(BadRequestError, match="do not lie within"):
        stick.write(stick.size - MAX_PIECE_BYTES, b"x" * (MAX_PIECE_BYTES + 1))
    with pytest.raises(BadRequestError, match="do not lie within"):
        daemon.ask("PUT", "disks/usb/data", b"xx", offset=stick.size - 1)
    assert list(stick.contents()) == []


@pytest.mark.parametrize(
    ("method", "path", "query", "says"),
    [
        ("GET", "disks/cd", {}, "no disk 'cd'"),
        ("GET", "disks/sd/data", {"size": MAX_PIECE_BYTES + 1}, "'size' as a whole number"),
        ("GET", "disks/sd/data", {"offset": 1.5}, "'offset' as a whole number"),
        ("POST", "disks/system/pull", {}, "cannot be pulled"),
        ("POST", "tamperings", {"flip": 0}, "'flip' as a whole number from 1"),
    ],
)
def test_the_daemon_refuses_nonsense(daemon, method, path, query, says):
    with pytest.raises(BadRequestError, match=says):
        daemon.ask(method, path, **query)


def test_nothing_is_pulled_while_the_board_is_off(daemon):
    with pytest.raises(LabError, match="pi is off"):
        Rig("pi", daemon).medium("sd").pull()


def test_other_boards_say_that_they_have_no_media(daemon):
    with pytest.raises(BadRequestError, match="other is not an rpi3"):
        DaemonLink(daemon.address, "other").ask("GET", "disks/sd")
    with pytest.raises(BadRequestError, match=r"other has no medium.*kind rpi3"):
        Rig("other").medium("sd")
    with pytest.raises(BadRequestError, match="other has no registers"), Rig("other").tamper(0, 1):
        pass

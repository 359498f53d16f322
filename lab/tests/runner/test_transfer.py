# SPDX-License-Identifier: Apache-2.0
import errno
import os
import random
import socket
import struct
import zlib

import pytest

from boardyard_lab.errors import LabError
from boardyard_lab.runner import BoardFileError
from boardyard_lab.runner.frames import PAYLOAD_MAX, Frame, FrameType
from boardyard_lab.runner.link import Link


@pytest.mark.parametrize("size", [0, 1, PAYLOAD_MAX, PAYLOAD_MAX + 1, 3_000_000])
def test_file_makes_the_round_trip(runner, tmp_path, size):
    content = random.Random(size).randbytes(size)
    (tmp_path / "source").write_bytes(content)
    remote = tmp_path / "board/new folder/é 'x'"
    runner.put(tmp_path / "source", str(remote), executable=size == 1)
    runner.get(str(remote), tmp_path / "back/copy", limit_bytes=size)
    assert remote.read_bytes() == (tmp_path / "back/copy").read_bytes() == content
    assert remote.stat().st_mode & 0o777 == (0o755 if size == 1 else 0o644)
    assert [path.name for path in tmp_path.glob("*/**/.*")] == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("missing", errno.ENOENT),
        (".", errno.EISDIR),
        ("fifo", errno.EINVAL),
        ("eleven", errno.EFBIG),
        ("/proc/self/status", errno.EFBIG),  # claims to be empty
    ],
)
def test_refused_get_leaves_the_old_file_and_the_connection(runner, sh, tmp_path, name, expected):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "eleven").write_bytes(bytes(11))
    (tmp_path / "dest").write_text("old")
    with pytest.raises(BoardFileError, match="up to 10 bytes") as caught:
        runner.get(str(tmp_path / name), tmp_path / "dest", limit_bytes=10)
    assert caught.value.errno == expected
    assert (tmp_path / "dest").read_text() == "old"
    assert sh("true") == 0


@pytest.mark.parametrize("name", ["source/below", "folder", "x" * 5000], ids=lambda name: name[:9])
def test_refused_put_leaves_nothing_behind(runner, sh, tmp_path, name):
    (tmp_path / "source").write_bytes(bytes(500_000))
    (tmp_path / "folder").mkdir()
    with pytest.raises(BoardFileError, match="Cannot write"):
        runner.put(tmp_path / "source", str(tmp_path / name))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder", "source"]
    assert sh("true") == 0


@pytest.fixture
def half_put(runner_port, tmp_path):
    """A connection that has sent b"new" for a file that holds b"old"."""
    (tmp_path / "file").write_bytes(b"old")
    with socket.create_connection(("127.0.0.1", runner_port)) as raw:
        link = Link(raw)
        link.receive()
        link.send(Frame(FrameType.PUT, struct.pack("<I", 0o644) + bytes(tmp_path) + b"/file\0"))
        link.send(Frame(FrameType.DATA, b"new"))
        yield raw, link
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("size", "crc"), [(3, 0), (4, zlib.crc32(b"new"))])
def test_board_refuses_a_file_whose_summary_is_wrong(half_put, size, crc):
    _, link = half_put
    link.send(Frame(FrameType.END, struct.pack("<QI", size, crc)))
    assert link.receive().expect(FrameType.ERROR).number(4)[0] == errno.EBADMSG


def test_board_hangs_up_on_a_damaged_frame(half_put):
    raw, link = half_put
    raw.sendall(Frame(FrameType.DATA, b"more").encode().replace(b"more", b"mire"))
    with pytest.raises(LabError, match="the board closed it"):
        link.receive()

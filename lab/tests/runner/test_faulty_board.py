# SPDX-License-Identifier: Apache-2.0
"""The client against a peer that misbehaves, as a working runner cannot be made to."""

import socket
import struct
import threading
from contextlib import ExitStack

import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.runner import Runner, client
from boardyard_lab.runner.frames import Frame, FrameType

HELLO = Frame(FrameType.HELLO, struct.pack("<I", 1)).encode()


@pytest.fixture
def connect():
    """Connect to a peer that sends each connection the next script, or hangs up for None."""
    with ExitStack() as stack:
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))

        def play(scripts):
            for script in scripts:
                peer = stack.enter_context(server.accept()[0])
                peer.close() if script is None else peer.sendall(script)

        def connect(*scripts, timeout_s=30):
            threading.Thread(target=play, args=[scripts], daemon=True).start()
            return stack.enter_context(Runner.connect(*server.getsockname(), Deadline(timeout_s)))

        yield connect


def test_connect_waits_for_a_real_greeting(connect):
    clock = Frame(FrameType.CLOCK, struct.pack("<Q", 77)).encode()
    runner = connect(None, b"", b"SSH-2.0-dropbear\r\n", HELLO + clock * 100)
    assert runner.read_clock().clock_ns == 77


def test_connect_gives_up_at_the_deadline(connect):
    with pytest.raises(LabError, match=r"No runner answered at 127\.0\.0\.1.*no greeting"):
        connect(b"", timeout_s=0.2)


@pytest.mark.parametrize("data", [b"abc", bytes(11)])
def test_damaged_or_oversized_file_is_not_kept(connect, tmp_path, data):
    frames = [Frame(FrameType.DATA, data), Frame(FrameType.END, struct.pack("<QI", len(data), 0))]
    runner = connect(HELLO + b"".join(frame.encode() for frame in frames))
    with pytest.raises(LabError, match="damaged"):
        runner.get("/x", tmp_path / "x", limit_bytes=10)
    assert list(tmp_path.iterdir()) == []


def test_frozen_board_still_times_out(connect, monkeypatch):
    monkeypatch.setattr(client, "_KILL_S", 0.1)
    with pytest.raises(TimeoutError):
        connect(HELLO).execute("true", cwd="/", env={}, deadline=Deadline(0.1), on_event=print)

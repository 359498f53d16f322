# SPDX-License-Identifier: Apache-2.0
"""Files, commands and the clock of a booted board."""

import errno
import os
import socket
import struct
import time
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Self

from boardyard_lab.clocks import ClockReading
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.runner.events import Event, Output, decode_event
from boardyard_lab.runner.frames import PAYLOAD_MAX, PROTOCOL_VERSION, Frame, FrameType
from boardyard_lab.runner.link import Link
from boardyard_schemas.drafts import drafting

_GREETING_S = 2.0
_RETRY_S = 0.05
_KILL_S = 5.0
_CLOCK_EXCHANGES = 16
_FILE_SUMMARY = struct.Struct("<QI")


class BoardFileError(OSError):
    """A file or folder on the board cannot be used as asked. Trying again would not help."""

    def __str__(self) -> str:
        return str(self.strerror)


class Runner:
    """A connection to a board's runner, for one thread.

    It stays usable after a BoardFileError or a command's TimeoutError. After a LabError it is
    closed, and the runner kills whatever was started through it.
    """

    def __init__(self, link: Link) -> None:
        self._link = link

    @classmethod
    def connect(cls, host: str, port: int, deadline: Deadline) -> Self:
        """Retry until a runner greets us: a forwarded port accepts before the board listens."""
        while True:
            timeout_s = min(_GREETING_S, deadline.remaining_s + _RETRY_S)
            try:
                return cls.over(socket.create_connection((host, port), timeout_s), timeout_s)
            except (OSError, LabError) as error:
                if deadline.expired:
                    raise LabError(
                        f"No runner answered at {host}:{port}. Check that the board's network "
                        f"is up and that no firewall blocks the port. The last try: {error}"
                    ) from error
            time.sleep(_RETRY_S)

    @classmethod
    def over(cls, connected: socket.socket, timeout_s: float) -> Self:
        """Waits for the runner's greeting. The socket is closed if none comes."""
        return cls(_greeted(Link(connected), timeout_s))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.close()

    def put(
        self,
        source: Path,
        remote: str,
        *,
        executable: bool = False,
        on_sent: Callable[[int], None] = lambda _: None,
    ) -> None:
        """Copy a file to the board, creating its folder. It appears whole or not at all."""
        mode = 0o755 if executable else 0o644
        request = _request(FrameType.PUT, struct.pack("<I", mode), remote)
        with source.open("rb") as file, self._exchange(request):
            size = crc = 0
            while piece := file.read(PAYLOAD_MAX):
                size, crc = size + len(piece), zlib.crc32(piece, crc)
                self._link.send(Frame(FrameType.DATA, piece))
                on_sent(size)
            self._link.send(Frame(FrameType.END, _FILE_SUMMARY.pack(size, crc)))
            _unless_error(self._link.receive(), f"write {remote}").expect(FrameType.OK)

    def get(self, remote: str, dest: Path, *, limit_bytes: int) -> None:
        """Copy a regular file from the board. `dest` appears whole or not at all."""
        request = _request(FrameType.GET, struct.pack("<Q", limit_bytes), remote)
        dest.parent.mkdir(parents=True, exist_ok=True)
        with drafting(dest) as partial, partial.open("wb") as file, self._exchange(request):
            self._receive_file(remote, file, limit_bytes)

    def read_clock(self) -> ClockReading:
        """Relate the clock of marks to time.monotonic_ns(), by the quickest of a few exchanges."""
        readings = []
        for _ in range(_CLOCK_EXCHANGES):
            asked = time.monotonic_ns()
            with self._exchange(Frame(FrameType.CLOCK)):
                board_ns, _ = self._link.receive().expect(FrameType.CLOCK).number(8)
            half_trip = (time.monotonic_ns() - asked + 1) // 2
            readings.append(ClockReading(board_ns, asked + half_trip, half_trip))
        return min(readings, key=lambda reading: reading.uncertainty_ns)

    def execute(
        self,
        command: str,
        *,
        cwd: str,
        env: Mapping[str, str],
        deadline: Deadline,
        on_event: Callable[[Event], None],
    ) -> int:
        """Run `sh -c command` in `cwd`, which is created, and return its exit status.

        At the deadline its process group is killed and TimeoutError is raised. Any other
        exception, from `on_event` or a signal handler, kills it too and closes the connection.
        """
        if bad_names := [name for name in env if not name or "=" in name]:
            raise ValueError(f"{bad_names[0]!r} cannot name an environment variable.")
        variables = (f"{name}={value}" for name, value in env.items())
        with self._exchange(_request(FrameType.EXECUTE, b"", cwd, command, *variables)):
            if (status := self._relay(cwd, deadline, on_event)) is not None:
                return status
            self._link.send(Frame(FrameType.CANCEL))
            if self._relay(cwd, Deadline(_KILL_S), on_event) is None:
                self.close()
        raise TimeoutError(f"The command did not end within {deadline.seconds:g} s.")

    def attach(self, command: str, *, cwd: str) -> socket.socket:
        """Makes this connection the command's standard input and output. The runner is then closed.

        The socket ends when the command does. Once we stop sending, that has 10 s left.
        """
        with self._exchange(_request(FrameType.ATTACH, b"", cwd, command)):
            return self._link.detach()

    def output(self, command: str, deadline: Deadline) -> str:
        """What one of the lab's own commands prints. Raises LabError if it fails."""
        events: list[Event] = []
        status = self.execute(command, cwd="/", env={}, deadline=deadline, on_event=events.append)
        text = b"".join(e.data for e in events if isinstance(e, Output)).decode(errors="replace")
        if status != 0:
            raise LabError(f"'{command}' ended with status {status} on the board. {text[-300:]}")
        return text

    def follow(self, command: str) -> Generator[Event]:
        """What a talkative command says, until it ends. Closing this closes the connection."""
        with self._exchange(_request(FrameType.EXECUTE, b"", "/", command)):
            while (frame := self._link.receive()).type is not FrameType.EXIT:
                yield decode_event(_unless_error(frame, "start a command"))

    @contextmanager
    def _exchange(self, request: Frame) -> Iterator[None]:
        """Send a request. If its answer is left half read, the next would be misread: close."""
        try:
            self._link.send(request)
            yield
        except BoardFileError:
            raise
        except BaseException:
            self.close()
            raise

    def _relay(self, cwd: str, deadline: Deadline, on_event: Callable[[Event], None]) -> int | None:
        while frame := self._link.poll(deadline):
            if _unless_error(frame, f"start a command in {cwd}").type is FrameType.EXIT:
                return frame.number(4)[0]
            on_event(decode_event(frame))
        return None

    def _receive_file(self, remote: str, file: IO[bytes], limit_bytes: int) -> None:
        action = f"read {remote} (a regular file of up to {limit_bytes:,} bytes)"
        size = crc = 0
        while (frame := _unless_error(self._link.receive(), action)).type is FrameType.DATA:
            size, crc = size + len(frame.payload), zlib.crc32(frame.payload, crc)
            if size > limit_bytes:
                break
            file.write(frame.payload)
        if frame != Frame(FrameType.END, _FILE_SUMMARY.pack(size, crc)):
            raise LabError(f"{remote} was damaged on its way from the board.")


def _greeted(link: Link, timeout_s: float) -> Link:
    with ExitStack() as on_failure:
        on_failure.callback(link.close)
        if not (greeting := link.poll(Deadline(timeout_s))):
            raise LabError("no greeting came.")
        version, _ = _unless_error(greeting, "use /tmp").expect(FrameType.HELLO).number(4)
        if version != PROTOCOL_VERSION:
            raise LabError(f"it speaks protocol {version}, not {PROTOCOL_VERSION}.")
        on_failure.pop_all()
    return link


def _request(frame_type: FrameType, prefix: bytes, *strings: str) -> Frame:
    if any("\0" in string for string in strings):
        raise ValueError("A command, path or variable for the board cannot hold a NUL character.")
    payload = prefix + b"".join(os.fsencode(string) + b"\0" for string in strings)
    if len(payload) > PAYLOAD_MAX:
        raise ValueError(
            f"A command and its variables may take {PAYLOAD_MAX:,} bytes, not {len(payload):,}. "
            "Send a script as a file."
        )
    return Frame(frame_type, payload)


def _unless_error(frame: Frame, action: str) -> Frame:
    if frame.type is not FrameType.ERROR:
        return frame
    number, text = frame.number(4)
    if number == errno.EBADMSG:
        raise LabError(f"Cannot {action}: the file was damaged on its way to the board.")
    raise BoardFileError(number, f"Cannot {action} on the board: {text.decode(errors='replace')}.")

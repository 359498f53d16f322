# SPDX-License-Identifier: Apache-2.0
"""Frames over a socket."""

import socket

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.runner.frames import Frame, take_frame

STALL_LIMIT_S = 30.0

# A deadline may be infinite, which a socket's timeout may not.
_LONGEST_WAIT_S = 3600.0


class Link:
    """One connection. Losing it is a LabError."""

    def __init__(self, connected: socket.socket) -> None:
        if connected.family != socket.AF_UNIX:
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._socket = connected
        self._received = bytearray()

    def send(self, frame: Frame) -> None:
        try:
            self._socket.settimeout(STALL_LIMIT_S)
            self._socket.sendall(frame.encode())
        except OSError as error:
            raise _lost(error.strerror or str(error)) from error

    def poll(self, deadline: Deadline) -> Frame | None:
        """The next frame, or None once the deadline has passed, even if more are waiting."""
        while not deadline.expired:
            if frame := take_frame(self._received):
                return frame
            try:
                self._socket.settimeout(min(deadline.remaining_s + 0.001, _LONGEST_WAIT_S))
                data = self._socket.recv(1 << 18)
            except OSError as error:
                if isinstance(error, TimeoutError) and error.errno is None:
                    continue
                raise _lost(error.strerror or str(error)) from error
            if not data:
                raise _lost("the board closed it")
            self._received += data
        return None

    def receive(self) -> Frame:
        """The next frame of an answer that should come at once."""
        if frame := self.poll(Deadline(STALL_LIMIT_S)):
            return frame
        raise _lost(f"no answer for {STALL_LIMIT_S:g} s")

    def detach(self) -> socket.socket:
        """The socket, which from now on is the caller's and has no timeout."""
        taken = socket.socket(fileno=self._socket.detach())
        taken.setblocking(True)
        return taken

    def close(self) -> None:
        self._socket.close()


def _lost(cause: str) -> LabError:
    return LabError(
        f"Lost the connection to the board's runner ({cause}). "
        "The console shows whether the board crashed or lost power."
    )

# SPDX-License-Identifier: Apache-2.0
"""Text from a serial console, which arrives in arbitrary pieces and is full of noise."""

import re

_KERNEL_MESSAGE = re.compile(rb"\[ *\d+\.\d{6}\][^\n]*\n")
_KERNEL_MESSAGE_START = re.compile(rb"\[ *(?:\d+(?:\.(?:\d{0,6}|\d{6}\][^\n]*))?)?\Z")
_MAX_MESSAGE_BYTES = 2048
_CONTROLS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class KernelMessageFilter:
    """Takes out timestamped kernel messages, which can land in the middle of any other line."""

    def __init__(self) -> None:
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        """Return the text so far that is sure not to be a kernel message."""
        text = self._held + data
        unfinished = _KERNEL_MESSAGE_START.search(text, max(0, len(text) - _MAX_MESSAGE_BYTES))
        cut = unfinished.start() if unfinished else len(text)
        self._held = text[cut:]
        return _KERNEL_MESSAGE.sub(b"", text[:cut])


def last_lines(output: bytes, count: int = 15) -> str:
    """The last lines that hold anything, fit to print in a message."""
    lines = _CONTROLS.sub("", output.decode(errors="replace")).split("\n")
    return "\n".join([line.rstrip()[:200] for line in lines if line.strip()][-count:])

# SPDX-License-Identifier: Apache-2.0
"""What a command on the board says while it runs."""

import math
import os
import re
from dataclasses import dataclass
from typing import Literal

from boardyard_lab.runner.frames import Frame, FrameType, ProtocolError


@dataclass(frozen=True)
class Output:
    stream: Literal["stdout", "stderr"]
    data: bytes


@dataclass(frozen=True)
class Mark:
    kind: Literal["begin", "end", "instant"]
    name: str
    board_ns: int
    operations: int | None = None


@dataclass(frozen=True)
class Metric:
    name: str
    value: float
    unit: str


@dataclass(frozen=True)
class Sample:
    name: str
    value: float
    """It may be NaN or infinite."""
    unit: str


@dataclass(frozen=True)
class Artifact:
    path: str
    """Absolute, on the board. The file may still change until the command ends."""


Event = Output | Mark | Metric | Sample | Artifact


def decode_event(frame: Frame) -> Event:
    if frame.type is FrameType.STDOUT:
        return Output("stdout", frame.payload)
    if frame.type is FrameType.STDERR:
        return Output("stderr", frame.payload)
    board_ns, line = frame.expect(FrameType.REPORT).number(8)
    if line.startswith(b"artifact /"):
        return Artifact(os.fsdecode(line.removeprefix(b"artifact ")))
    match line.decode(errors="replace").split(" "):
        case ["begin", name]:
            return Mark("begin", name, board_ns)
        case ["end", name]:
            return Mark("end", name, board_ns)
        case ["end", name, count] if re.fullmatch("[1-9][0-9]{0,14}", count):
            return Mark("end", name, board_ns, int(count))
        case ["mark", name]:
            return Mark("instant", name, board_ns)
        case ["metric", name, text, unit] if math.isfinite(value := _number(text)):
            return Metric(name, value, unit)
        case ["sample", name, text, unit]:
            return Sample(name, _number(text), unit)
    raise ProtocolError(f"the report {line[:80]!r}")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ProtocolError(f"the number {text[:80]!r}") from None

# SPDX-License-Identifier: Apache-2.0
"""Who had each board and when, as the virtual-board daemon saw it."""

import json
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from e2e.harness.lab import Json

Who = tuple[int, int] | str
"""A process's id and start, or the address of one that had gone before the daemon found it."""


@dataclass
class Turn:
    """One process's time at a board.

    It begins when the process switches or types, and is over once the process has switched the
    board off and closed the console. One that never does so has had it until its last sign of life.
    """

    board: str
    who: Who
    first_ns: int
    last_ns: int
    drove: bool = False
    """Whether it did more than switch the board off."""
    at_console: bool = False
    """Whether it was still connected when the log ended."""


@dataclass
class _Visitor:
    board: str
    who: Who
    turns: list[Turn] = field(default_factory=list)
    consoles: set[str] = field(default_factory=set)
    has_board: bool = False
    switched_off: bool = False

    def note(self, event: str, address: str, now_ns: int) -> None:
        if event == "connect":
            self.consoles.add(address)
        elif event == "disconnect":
            self.consoles.discard(address)
        else:
            if not self.has_board:
                self.turns.append(Turn(self.board, self.who, now_ns, now_ns))
            self.has_board, self.switched_off = True, event == "off"
            self.turns[-1].drove |= event != "off"
        if self.has_board:
            self.turns[-1].last_ns = now_ns
            self.has_board = bool(self.consoles) or not self.switched_off


def entries(log: Path) -> list[Json]:
    """In order of time, without a line that is still being written."""
    parts = (path for path in (log.with_suffix(".old.jsonl"), log) if path.exists())
    lines = (line for path in parts for line in path.read_text().split("\n")[:-1])
    return sorted(map(json.loads, lines), key=lambda entry: entry["monotonic_ns"])


def turns(daemon_dir: Path) -> list[Turn]:
    logs = sorted(daemon_dir.glob("boards/*/access.jsonl"))
    if not logs:
        raise FileNotFoundError(f"The daemon has logged nothing in {daemon_dir}.")
    return [turn for log in logs for turn in turns_in(log.parent.name, entries(log))]


def turns_in(board: str, log: list[Json]) -> list[Turn]:
    visitors: dict[Who, _Visitor] = {}
    for entry in log:
        if entry["event"] == "start":
            for visitor in visitors.values():
                visitor.consoles.clear()
        else:
            who = (entry["pid"], entry["started"]) if entry["pid"] else entry["address"]
            visitor = visitors.setdefault(who, _Visitor(board, who))
            visitor.note(entry["event"], entry["address"], entry["monotonic_ns"])
    for visitor in visitors.values():
        if visitor.has_board and visitor.consoles:
            turn = visitor.turns[-1]
            turn.at_console, turn.last_ns = True, log[-1]["monotonic_ns"]
    found = (turn for visitor in visitors.values() for turn in visitor.turns)
    return sorted(found, key=lambda turn: turn.first_ns)


def overlaps(turns: list[Turn]) -> list[tuple[Turn, Turn]]:
    return [
        (one, other)
        for one, other in combinations(turns, 2)
        if one.board == other.board
        and one.first_ns <= other.last_ns
        and other.first_ns <= one.last_ns
    ]

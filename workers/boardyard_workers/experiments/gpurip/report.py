# SPDX-License-Identifier: Apache-2.0
"""The lines that the replayer prints, in any of its places."""

from collections import defaultdict
from dataclasses import dataclass, field

from boardyard_schemas.results import EventLink

Line = dict[str, str]


@dataclass
class Report:
    recording: str
    """The file's name."""
    status: int
    lines: dict[str, list[Line]] = field(default_factory=lambda: defaultdict(list))
    """By their first word."""
    outputs: bytes = b""

    @classmethod
    def read(cls, recording: str, status: int, text: str) -> "Report":
        report = cls(recording, status)
        for line in text.splitlines():
            head, has_message, message = line.partition(" message=")
            word, *pairs = head.split() or [""]
            fields = dict(pair.partition("=")[::2] for pair in pairs)
            report.lines[word].append(fields | ({"message": message} if has_message else {}))
        return report

    def numbers(self, word: str, key: str) -> list[int]:
        return [int(line[key], 0) for line in self.lines[word]]

    def number(self, word: str, key: str) -> int:
        (found,) = self.numbers(word, key)
        return found

    @property
    def trouble(self) -> Line:
        """Why it was refused, or gave up."""
        unexplained = {"reason": "", "message": f"It ended with status {self.status}."}
        return [*self.lines["refused"], *self.lines["failed"], unexplained][0]

    def link(self, line: Line, text: str) -> EventLink:
        if "job" in line:  # as the inspector counts them
            text += f" in job {int(line['job']) + 1}."
        event, source = int(line["event"]), line.get("source")
        return EventLink(text=text, recording=self.recording, event=event, source=source)

    def divergences(self, context: str) -> list[EventLink]:
        return [
            self.link(line, f"{context}: diverged ({line['cause']})")
            for line in self.lines["divergence"]
        ]

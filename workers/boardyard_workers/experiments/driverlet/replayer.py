# SPDX-License-Identifier: Apache-2.0
"""The board's `driverlet` program, which makes requests through the secure world or Linux."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from boardyard_schemas.results import EventLink
from boardyard_workers.experiments import BootedBoard, CheckFailedError, RunContext
from boardyard_workers.experiments.driverlet.media import Drive
from boardyard_workers.experiments.driverlet.payload import Request
from boardyard_workers.experiments.event_links import show_events

Way = Literal["secure", "sync", "buffered"]
_DIVERGENCE_WORDS = 6
_ADVICE = {
    "untrusted": " The image must be one that this lab built, as it holds the lab's key.",
    "no-room": " It holds 64, with those of earlier runs on this boot. Try `reboot: run`.",
}


class Divergence(NamedTuple):
    template: str
    event: int
    expected: int
    mask: int
    seen: int
    source: str

    @property
    def text(self) -> str:
        if not self.mask:
            return "No interrupt came, or a constraint failed"
        return f"Read {self.seen:#x}, not {self.expected:#x} under the mask {self.mask:#x}"

    def link(self, context: str) -> EventLink:
        text, recording = f"{context}: {self.text}.", f"{self.template}.rec"
        return EventLink(text=text, recording=recording, event=self.event, source=self.source)


class Outcome(NamedTuple):
    request: Request
    status: str
    time_ns: int
    """Where the request is made: in the secure world for a driverlet, as by a trustlet."""
    from_linux_ns: int
    """For a driverlet, with the switch of worlds and the copy of its data."""
    divergences: int
    ends: list[Divergence]
    """The first and the last, if there were any."""
    data: bytes
    """What a read returned, if that was asked for."""

    @property
    def is_done(self) -> bool:
        return self.status == "ok"


class Replayer:
    def __init__(self, context: RunContext, board: BootedBoard, drive: Drive) -> None:
        self._context, self._board, self._drive = context, board, drive

    def load(self, *templates: Path) -> list[str]:
        """Returns the secure world's word on each."""
        names = [f"template-{number}.rec" for number in range(len(templates))]
        for template, name in zip(templates, names, strict=True):
            self._board.put(template, name)
        said = self._board.execute(f"driverlet load {' '.join(names)}", check=False).stdout
        return [line.split()[0] for line in said.splitlines()]

    def install(self, *templates: Path) -> None:
        if (verdicts := self.load(*templates)) != ["ok"] * len(templates):
            refusals = sorted(set(verdicts) - {"ok"})
            advice = "".join(_ADVICE.get(refusal, "") for refusal in refusals)
            raise CheckFailedError(
                f"The secure world did not take the templates ({', '.join(refusals)}).{advice}"
            )

    def run(
        self, requests: Sequence[Request], way: Way = "secure", *, keep_data: bool = True
    ) -> list[Outcome]:
        plan = self._context.scratch / "requests"
        plan.write_text("".join(request.line for request in requests))
        self._board.put(plan, "requests")
        target = self._drive.windows[0].device.name if way == "secure" else self._drive.disk
        command = f"driverlet run {way} {target} {'data' * keep_data} <requests >outcomes"
        self._board.execute(f"{command} || [ -s outcomes ]")
        lines = self._board.get("outcomes").read_text().splitlines()
        if len(lines) != len(requests):
            raise CheckFailedError(f"Only {len(lines)} of {len(requests)} requests were made.")
        data, outcomes = memoryview(self._board.get("data").read_bytes() if keep_data else b""), []
        for request, line in zip(requests, lines, strict=True):
            size = 0 if request.write else request.size
            outcomes.append(_outcome(request, line.split(), bytes(data[:size])))
            data = data[size:]
        return outcomes

    def run_all(
        self, requests: Sequence[Request], way: Way = "secure", *, keep_data: bool = True
    ) -> list[Outcome]:
        """The first that is not done fails the run, whose page then links to its event."""
        outcomes = self.run(requests, way, keep_data=keep_data)
        if failed := next((outcome for outcome in outcomes if not outcome.is_done), None):
            what = f"The request {failed.request.line.rsplit(maxsplit=1)[0]}"
            ends = zip(("The first try", "The last try"), failed.ends, strict=False)
            links = [end.link(name) for name, end in ends]
            show_events(self._context, "failure", "Where the replay diverged", links)
            where = "".join(
                f" at event {end.event} of {end.template} ({end.source}). {end.text}"
                for end in failed.ends[:1]
            )
            raise CheckFailedError(f"{what} ended as {failed.status}{where}.")
        return outcomes


def _outcome(request: Request, words: list[str], data: bytes) -> Outcome:
    status, time_ns, from_linux_ns, divergences = words[:4]
    groups = (words[at : at + _DIVERGENCE_WORDS] for at in range(4, len(words), _DIVERGENCE_WORDS))
    ends = [
        Divergence(template, int(event), int(expected, 0), int(mask, 0), int(seen, 0), source)
        for template, event, expected, mask, seen, source in groups
    ]
    return Outcome(request, status, int(time_ns), int(from_linux_ns), int(divergences), ends, data)

# SPDX-License-Identifier: Apache-2.0
"""A source, an engine and a consumer on one board, and the owner who sets them going."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from boardyard_workers.experiments import Model
from boardyard_workers.experiments.shell_access import Shell
from boardyard_workers.experiments.streambox.verifying.messages import Message, read_messages
from boardyard_workers.experiments.streambox.wire import Protection
from boardyard_workers.experiments.streambox.workload import Workload

Place = Literal["tee", "native"]
Options = Mapping[str, object]
"""Of a command, with `_` for `-`."""

_PATIENCE_S = 60
# Of the three complaints the engine's comes first, as it causes the others.
_SCRIPT = """\
: >source.json; : >source.err; : >consumer.err; : >capture; : >hello
{{ {engine} || [ -s engine.err ] || echo "The engine crashed." >&2; }} 2>engine.err | {{
    if read -r source consumer; then
        {consumer} --engine "$consumer" 2>consumer.err &
        {source} --engine "$source" >source.json 2>source.err &
    fi
    cat >engine.jsonl
    wait
}}
cat engine.err source.err consumer.err
"""


class _Line(Model):
    """Any line of the engine's report."""

    window: int | None = None
    delay_us: int = 0
    sabotaged: str | None = None
    events: int = 0
    elapsed_us: int = 0
    calls: int = 0
    refused_frames: int = 0
    shortages: int = 0
    pauses: int = 0
    mean_bytes: int = 0
    peak_bytes: int = 0


class _Sent(Model):
    events: int = 0
    frames: int = 0
    held_us: int = 0


@dataclass(frozen=True)
class Outcome:
    """What the three programs said and kept. Only the capture can be trusted, once verified."""

    complaint: str
    lines: list[_Line]
    sent: _Sent
    capture: bytes
    hello: bytes
    owner: X25519PrivateKey
    protection: Protection

    @property
    def engine(self) -> _Line:
        return self.lines[-1] if self.lines else _Line()

    @property
    def events_per_s(self) -> float:
        return self.engine.events * 1e6 / self.engine.elapsed_us

    @property
    def delays_ms(self) -> list[float]:
        return [line.delay_us / 1e3 for line in self.lines if line.window is not None]

    @property
    def was_sabotaged(self) -> bool:
        return any(line.sabotaged for line in self.lines)

    def messages(self) -> Iterator[Message]:
        return read_messages(self.capture, self.hello, self.owner, self.protection)


class Edge:
    """The source's key lies on the board, since the source runs there as it does in the paper."""

    def __init__(self, board: Shell, program: str, scratch: Path, workload: Workload) -> None:
        self._board, self._program, self._scratch = board, program, scratch
        self.workload = workload
        self._owner = X25519PrivateKey.generate()
        self._put("owner.pub", self._owner.public_key().public_bytes_raw())
        self._put("owner.key", self._owner.private_bytes_raw())
        for number, events in enumerate(workload.streams):
            self._put(f"events-{number}", events.astype("<i4", copy=False).tobytes())

    def run(self, place: Place, protection: Protection, rate: int = 0, **engine: object) -> Outcome:
        """`engine` has more options for that command."""
        workload, plan = self.workload, self.workload.plan
        both = {"hello": "hello", "patience_s": _PATIENCE_S + (rate and workload.batch // rate)}
        engine = {"plan": plan, "streams": plan.streams, "owner": "owner.pub", **both, **engine}
        source = {
            "key": "owner.key" if protection == "secure" else None,
            "events": "events-0",
            "second": "events-1" if len(workload.streams) == 2 else None,
            "fields": workload.fields,
            "batch": workload.batch,
            "period_ms": workload.window_ms,
            "lateness_ms": workload.lateness_ms,
            "rate": rate,
        }
        script = _SCRIPT.format(
            engine=self._command("engine", {"place": place, "protection": protection, **engine}),
            source=self._command("source", both | source),
            consumer=self._command("consumer", {"capture": "capture"}),
        )
        complaint = self._board.execute(script).stdout.partition("\n")[0]
        return Outcome(
            complaint.removeprefix("streambox: "),
            [_Line.model_validate_json(line) for line in self._get("engine.jsonl").splitlines()],
            _Sent.model_validate_json(self._get("source.json") or b"{}"),
            self._get("capture"),
            self._get("hello"),
            self._owner,
            protection,
        )

    def _command(self, name: str, options: Options) -> str:
        words = [self._program, name]
        for option, value in options.items():
            words += [] if value is None else [f"--{option.replace('_', '-')}", str(value)]
        return shlex.join(words)

    def _put(self, name: str, content: bytes) -> None:
        (path := self._scratch / f"for-{name}").write_bytes(content)
        self._board.put(path, name)
        path.unlink()

    def _get(self, name: str) -> bytes:
        return self._board.get(name).read_bytes()

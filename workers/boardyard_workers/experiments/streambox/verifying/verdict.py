# SPDX-License-Identifier: Apache-2.0
"""Whether a stream's results are the data plane's, correct and fresh."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from boardyard_workers.experiments.streambox.plan import Plan
from boardyard_workers.experiments.streambox.verifying.audit import (
    AuditReader,
    DamagedLogError,
    Record,
)
from boardyard_workers.experiments.streambox.verifying.messages import Message, NotAuthenticError
from boardyard_workers.experiments.streambox.verifying.replay import Replay, WrongFlowError
from boardyard_workers.experiments.streambox.wire import Flag, Op, Refusal

Concern = Literal["authenticity", "correctness", "freshness", "refusal"]


class Finding(NamedTuple):
    concern: Concern
    text: str


@dataclass
class Verdict:
    """An honest engine that keeps up leaves no findings. A refusal alone spoils no result."""

    findings: list[Finding] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    delays_ms: dict[int, int] = field(default_factory=dict)

    @property
    def compression_ratio(self) -> float:
        packed_bytes = sum(len(message.audit) for message in self.messages)
        return sum(record.raw_bytes for record in self.records) / packed_bytes

    def __str__(self) -> str:
        return " ".join(each.text for each in self.findings) or "Authentic, correct and fresh."


def verify(messages: Iterable[Message], plan: Plan, fresh_ms: int) -> Verdict:
    """`fresh_ms` bounds each of three waits: before ingress, until egress, and after it."""
    replay, reader = Replay(plan), AuditReader()
    verdict = Verdict(counts=replay.counts, delays_ms=replay.delays_ms)
    egress_lags_ms = []
    try:
        verdict.messages = list(messages)
        for message in verdict.messages:
            for record in reader.read(message.audit):
                verdict.records.append(record)
                if record.op == Op.REFUSED:
                    verdict.findings.append(_refusal(record))
                elif record.op == Op.EGRESS:
                    replay.egress(record, message.window, has_more=Flag.MORE_ROWS in message.flags)
                    egress_lags_ms.append(message.came_ms - record.time_ms)
                else:
                    replay.take(record)
        replay.finish()
    except NotAuthenticError as error:
        verdict.findings.append(Finding("authenticity", str(error)))
    except DamagedLogError as error:
        verdict.findings.append(Finding("authenticity", f"The audit log is damaged: {error}."))
    except WrongFlowError as error:
        verdict.findings.append(Finding("correctness", str(error)))
    verdict.findings += _staleness(replay, egress_lags_ms, fresh_ms)
    return verdict


def _refusal(record: Record) -> Finding:
    op, status = record.arguments
    call = Op(op) if op < len(Op) else "a call"
    reason = Refusal(status).name.lower().replace("_", " ")
    return Finding("refusal", f"The data plane refused {call}: {reason}.")


def _staleness(replay: Replay, egress_lags_ms: Sequence[int], fresh_ms: int) -> Iterator[Finding]:
    """The three clocks differ by unknown amounts, so a lag counts from the least of its kind."""
    waits_ms = {
        "A frame was held {} ms before ingress": _spread(replay.lags_ms),
        "A result left {} ms after its watermark": max(replay.delays_ms.values(), default=0),
        "A result was held {} ms after egress": _spread(egress_lags_ms),
    }
    for text, wait_ms in waits_ms.items():
        if wait_ms > fresh_ms:
            yield Finding("freshness", f"{text.format(wait_ms)}, and {fresh_ms} are allowed.")


def _spread(lags_ms: Sequence[int]) -> int:
    return max(lags_ms, default=0) - min(lags_ms, default=0)

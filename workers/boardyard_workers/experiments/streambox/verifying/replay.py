# SPDX-License-Identifier: Apache-2.0
"""Follows each uArray of an audit log through the owner's own copy of the plan.

It computes nothing: the primitives are trusted, and only the calls of them are not.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from boardyard_workers.experiments.streambox.plan import Plan, Step
from boardyard_workers.experiments.streambox.verifying.audit import Record
from boardyard_workers.experiments.streambox.wire import END_OF_TIME, UNSEGMENTED, Op


class WrongFlowError(Exception):
    pass


@dataclass(frozen=True)
class _Array:
    stage: Literal["batch", "part", "whole"]
    stream: int
    window: int = UNSEGMENTED
    steps_done: int = 0
    watermark: int = 0
    """Of a batch: its stream's when it came in. It has no events of windows that end by then."""


class Replay:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._live: dict[int, _Array] = {}
        self._hinted_after: dict[int, int] = {}
        self._watermarks = [0] * plan.streams
        self._closings: list[tuple[int, int]] = []
        self._next_frame = 0
        self._closed_ms: dict[int, int] = {}
        self.counts: Counter[str] = Counter()
        """Of events, late and malformed ones, and misleading hints."""
        self.lags_ms: list[int] = []
        """For each frame, the data plane's clock at ingress less the source's when it was due."""
        self.delays_ms: dict[int, int] = {}
        """By window, from its watermark's ingress to the egress of its last row."""

    def take(self, record: Record) -> None:
        """Any record but an egress or a refusal."""
        if record.op in (Op.INGEST, Op.WATERMARK):
            self._frame(record)
            return
        inputs = self._consume(record.inputs)
        first = inputs[0]
        if first.stage == "batch":
            self._segment(record, first)
            return
        if len({(each.stage, each.window) for each in inputs}) > 1:
            raise WrongFlowError(f"{record.op} mixes window {first.window} with other data.")
        if first.stage == "whole":
            output = self._step(record, first, self._plan.then)
        elif first.steps_done < len(self._plan.each):
            output = self._step(record, first, self._plan.each)
        elif record.op == self._plan.gather:
            output = self._gather(inputs)
        else:
            output = self._step(record, self._make_whole(inputs), self._plan.then)
        (made,), distance = record.outputs, record.arguments[-1]
        self._live[made] = output
        if distance:
            self._hinted_after[made] = made - distance

    def egress(self, record: Record, window: int, *, has_more: bool) -> None:
        (result,) = self._consume(record.inputs)
        if result.stage == "part" and not self._plan.then:
            result = self._make_whole([result])
        if (result.stage, result.steps_done, result.window) != (
            "whole",
            len(self._plan.then),
            window,
        ):
            raise WrongFlowError(f"What left as window {window} had not been through the pipeline.")
        if has_more:
            self._live[record.inputs[0]] = result
        else:
            self.delays_ms[window] = record.time_ms - self._closed_ms.pop(window)

    def finish(self) -> None:
        if min(self._watermarks) != END_OF_TIME:
            raise WrongFlowError("The engine stopped before the source had ended its streams.")
        for array in self._live.values():
            what = "a batch" if array.stage == "batch" else f"part of window {array.window}"
            raise WrongFlowError(f"The engine left {what} unprocessed.")

    def _frame(self, record: Record) -> None:
        sequence, stream, value, sent_ms = record.arguments
        if sequence != self._next_frame:
            raise WrongFlowError(f"Frame {self._next_frame} of the source never came in.")
        if stream >= self._plan.streams:
            raise WrongFlowError("The source sent a stream that the pipeline does not take.")
        self._next_frame += 1
        self.lags_ms.append(record.time_ms - sent_ms)
        if record.op == Op.INGEST:
            self.counts["events"] += value
            batch = _Array("batch", stream, watermark=self._watermarks[stream])
            self._live[record.outputs[0]] = batch
        else:
            self._watermarks[stream] = value
            self._closings.append((min(self._watermarks), record.time_ms))

    def _consume(self, ids: Sequence[int]) -> list[_Array]:
        arrays = [self._live.pop(each) for each in ids]
        for each in ids:
            self.counts["misleading_hints"] += self._hinted_after.pop(each, None) in self._live
        return arrays

    def _segment(self, record: Record, batch: _Array) -> None:
        self._expect(record, Step(Op.SEGMENT, (self._plan.window_ms,)), "a batch")
        _, late, malformed, *windows = record.arguments
        self.counts.update(late=late, malformed=malformed)
        for made, window in zip(record.outputs, windows, strict=True):
            is_rest = window == UNSEGMENTED
            self._live[made] = batch if is_rest else _Array("part", batch.stream, window)

    def _step(self, record: Record, array: _Array, steps: Sequence[Step]) -> _Array:
        due = steps[array.steps_done] if array.steps_done < len(steps) else Step(Op.EGRESS)
        self._expect(record, due, f"window {array.window}")
        if record.op == Op.KEY_BY:
            self.counts["malformed"] += record.arguments[1]
        return replace(array, steps_done=array.steps_done + 1)

    def _expect(self, record: Record, due: Step, what: str) -> None:
        unsigned = tuple(each % 2**32 for each in due.arguments)
        if record.op != due.op:
            raise WrongFlowError(f"The engine ran {record.op} on {what}, where {due.op} was due.")
        if record.arguments[: len(unsigned)] != unsigned:
            raise WrongFlowError(f"The engine ran {record.op} on {what} with other arguments.")

    def _gather(self, parts: Sequence[_Array]) -> _Array:
        self._require_ready(parts)
        if self._plan.joins and len({part.stream for part in parts}) > 1:
            raise WrongFlowError(f"The two streams of window {parts[0].window} were mixed.")
        return replace(parts[0], steps_done=len(self._plan.each) - self._plan.again)

    def _require_ready(self, parts: Sequence[_Array]) -> None:
        if any(part.steps_done < len(self._plan.each) for part in parts):
            raise WrongFlowError(f"Part of window {parts[0].window} skipped a step.")

    def _make_whole(self, parts: Sequence[_Array]) -> _Array:
        """These must be all there is and ever will be of their window."""
        self._require_ready(parts)
        window = parts[0].window
        end_ms = min((window + 1) * self._plan.window_ms, END_OF_TIME)
        if min(self._watermarks) < end_ms:
            raise WrongFlowError(f"Window {window} was closed before its watermark.")
        if any(
            each.watermark < end_ms if each.stage == "batch" else each.window == window
            for each in self._live.values()
        ):
            raise WrongFlowError(f"Window {window} was closed without some of its events.")
        if len(parts) > 1 and [part.stream for part in parts] != [0, 1]:
            raise WrongFlowError(f"The streams of window {window} were joined the wrong way.")
        self._closed_ms[window] = self._closings[bisect_left(self._closings, (end_ms,))][1]
        return _Array("whole", 0, window)

# SPDX-License-Identifier: Apache-2.0
"""Warm-up and cool-down. Both are phases of the trace, and neither yields a metric."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from boardyard_workers.attempts.context import AttemptContext

_ASK_AGAIN_S = 1.0


def warm_up(context: AttemptContext, times: int, run: Callable[[AttemptContext], None]) -> None:
    for number in range(1, times + 1):
        with _phase(context, f"Warm up, {number} of {times}", "warm-up"):
            with context.unrecorded() as rehearsal:
                run(rehearsal)
            for board in context.boards.values():
                board.empty_working_folder()


def cool_down(context: AttemptContext, seconds: float, until: str | None) -> None:
    if seconds or until:
        with _phase(context, "Cool down", "cool-down"):
            time.sleep(seconds)
            if until:
                _wait_until(context, until)


def _wait_until(context: AttemptContext, command: str) -> None:
    with context.unrecorded() as aside:
        for board in aside.boards.values():
            while board.execute(command, check=False).status != 0:
                time.sleep(_ASK_AGAIN_S)


@contextmanager
def _phase(context: AttemptContext, step: str, name: str) -> Iterator[None]:
    with context.step(step), ExitStack() as phases:
        for board in context.boards.values():
            phases.enter_context(board.phase(name))
        yield

# SPDX-License-Identifier: Apache-2.0
"""The time and the instructions of one operation, write or response, in each mode."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from statistics import median

from boardyard_workers.experiments import BootedBoard, CheckFailedError, InvalidMeasurementError
from boardyard_workers.experiments.trustshadow import nginx
from boardyard_workers.experiments.trustshadow.shield import MODES, Mode

_TURN_S = 0.7
_FEW = 8
_MOST = 20_000
_CONNECTIONS = 10


@dataclass(frozen=True)
class Cost:
    """Of one, on average."""

    seconds: float
    instructions: float


Measure = Callable[[Mode, int], Cost]


def compare(measure: Measure, rounds: int) -> dict[Mode, list[Cost]]:
    """A short first turn warms each mode up, and says how many make a turn of the usual length."""
    counts = {
        mode: min(max(round(_TURN_S / measure(mode, _FEW).seconds), _FEW), _MOST) for mode in MODES
    }
    turns = [[measure(mode, counts[mode]) for mode in MODES] for _ in range(rounds)]
    return dict(zip(MODES, map(list, zip(*turns, strict=True)), strict=True))


def figures(costs: Mapping[Mode, list[Cost]]) -> Iterator[tuple[str, float]]:
    for mode, turns in costs.items():
        yield f"{mode}_us", 1e6 * median(turn.seconds for turn in turns)
        yield f"{mode}_instructions", median(turn.instructions for turn in turns)
        if mode != "native":
            pairs = list(zip(turns, costs["native"], strict=True))
            yield f"{mode}_time_ratio", median(a.seconds / b.seconds for a, b in pairs)
            yield (
                f"{mode}_instruction_ratio",
                median(a.instructions / b.instructions for a, b in pairs),
            )


def time_operation(board: BootedBoard, command: str, count: int) -> Cost:
    """`command` starts shadow-bench, for this count."""
    with board.attach(f"{command} 2>&1") as program, program.makefile("rb") as output:
        program.settimeout(600)

        def next_number() -> int:
            if not (line := output.readline()).strip().isdigit():
                raise CheckFailedError(f"shadow-bench said: {line.decode(errors='replace')}")
            return int(line)

        next_number()
        board.probe().instructions()
        program.sendall(b"\n")
        nanoseconds, instructions = next_number(), _on_the_last_core(board)
        program.sendall(b"\n")
        output.read()
    return Cost(nanoseconds / 1e9 / count, instructions / count)


def time_responses(board: BootedBoard, page: str, count: int) -> Cost:
    """Of a server that is running. The client has the first core."""

    def load(requests: int) -> float:
        said = board.execute(
            f"taskset -c 0 ab -q -c {_CONNECTIONS} -n {requests} {nginx.ADDRESS}/{page} >ab.txt && "
            "grep -E '^(Failed|Non-2xx|Requests per)' ab.txt"
        ).stdout
        if not (
            found := re.fullmatch(r"Failed requests: +0\nRequests per second: +(\S+) .*\n", said)
        ):
            raise CheckFailedError(f"nginx did not answer every request: {said}")
        return float(found[1])

    load(_CONNECTIONS)
    board.probe().instructions()
    count = max(count, 3 * _CONNECTIONS)
    return Cost(1 / load(count), _on_the_last_core(board) / count)


def _on_the_last_core(board: BootedBoard) -> int:
    *others, count = board.probe().instructions()
    if count is None or not others:
        raise InvalidMeasurementError(
            "Instructions are counted on a second core, for a short turn."
        )
    return count

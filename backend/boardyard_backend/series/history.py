# SPDX-License-Identifier: Apache-2.0
"""A board's history: `board_health` samples its state, and `attempt` has one point an attempt."""

from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.series.influx import Influx, Point
from boardyard_backend.store.tables import AttemptRow
from boardyard_schemas.farm import BoardState
from boardyard_schemas.health import BoardHistory, Interval, PowerHistory

_STEPS = 120
_STATES = [state for state in BoardState if state is not BoardState.CLEANING]


def state_point(board: FarmBoard, time_ns: int) -> Point:
    """A field for each state, 0 or 1, so that its mean over any time is that state's share."""
    fields = {state.value: board.state is state for state in _STATES}
    return Point("board_health", {"board": board.name}, fields, time_ns)


def attempt_points(attempt: AttemptRow, time_ns: int) -> list[Point]:
    return [
        Point(
            "attempt", {"board": place.board, "state": attempt.state}, {"id": attempt.id}, time_ns
        )
        for place in attempt.placements
    ]


def board_history(influx: Influx, board: str, start_ms: int, end_ms: int) -> BoardHistory:
    step_ms = (end_ms - start_ms) // _STEPS
    span = f"WHERE board = $board AND time >= {start_ms}ms AND time <= {end_ms}ms"
    steps = f"time({step_ms}ms) fill(none)"
    shares = ", ".join(f'mean("{state}")' for state in _STATES)
    states = influx.query(f"SELECT {shares} FROM board_health {span} GROUP BY {steps}", board=board)
    power = influx.query(
        f"SELECT mean(watts) FROM power {span} GROUP BY origin, {steps}", board=board
    )
    attempts = influx.query(f"SELECT count(id) FROM attempt {span} GROUP BY state", board=board)
    return BoardHistory(
        start_ms=start_ms,
        end_ms=end_ms,
        step_ms=step_ms,
        states=tuple(
            Interval(
                start_ms=time_ms, shares={s: m for s, m in zip(_STATES, means, strict=True) if m}
            )
            for series in states
            for time_ms, *means in series["values"]
        ),
        power=tuple(
            PowerHistory(
                origin=series["tags"]["origin"],
                times_ms=tuple(time_ms for time_ms, _ in series["values"]),
                mean_w=tuple(watts for _, watts in series["values"]),
            )
            for series in power
        ),
        attempts={series["tags"]["state"]: series["values"][0][1] for series in attempts},
    )

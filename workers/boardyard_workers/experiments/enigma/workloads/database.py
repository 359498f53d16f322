# SPDX-License-Identifier: Apache-2.0
"""SQLite, queried about a month of a wearer's health."""

import random

from boardyard_lab.builds import run_tool
from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop, command

_QUERIES = 4000
_DAY = 24 * 60
_MINUTES = 35 * _DAY
# Every value keeps its width when it is updated, so that no page is ever split.
_FILL = f"""
CREATE TABLE health(minute INTEGER PRIMARY KEY, pulse INTEGER, steps INTEGER, calories INTEGER);
INSERT INTO health SELECT value, 50 + value * 37 % 70, 200 + value * 91 % 9000, 900 + value % 2000
  FROM generate_series(1, {_MINUTES});
"""


def trace(workshop: Workshop) -> Trace:
    """One process answers all, but opens the database anew for each, and so has nothing cached."""
    sqlite = (workshop.program("sqlite3"), "-bail", "-init", "/dev/null")
    run_tool([*sqlite, "health.db", _FILL], cwd=workshop.folder)
    # SQLite expands no variables, so it gets a descriptor, whose opening is the first mark.
    mark = ".output /dev/fd/3\n"
    queries = (f".open health.db\n{_query(workshop.chooser)};\n" for _ in range(_QUERIES))
    script = workshop.scratch / "queries.sql"
    script.write_text(mark.join(queries) + mark)
    return workshop.trace([f'{command(*sqlite)} 3>"$BOARDYARD_MARK" <{command(script)}'])


def _query(chooser: random.Random) -> str:
    kind = chooser.random()
    if kind < 1 / 8:
        minute = _recent(chooser, mean_days=0.5)
        return f"UPDATE health SET pulse = 50 + (pulse - 49) % 70 WHERE minute = {minute}"
    if kind < 3 / 8:
        last, span = _recent(chooser, mean_days=2), chooser.choice((30, 60, 180))
        column = chooser.choice(("pulse", "steps", "calories"))
        return f"SELECT avg({column}) FROM health WHERE minute BETWEEN {last - span} AND {last}"
    return f"SELECT * FROM health WHERE minute = {_recent(chooser, mean_days=4)}"


def _recent(chooser: random.Random, mean_days: float) -> int:
    return _MINUTES - int(chooser.expovariate(1 / (mean_days * _DAY))) % _MINUTES

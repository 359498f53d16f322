# SPDX-License-Identifier: Apache-2.0
"""SQLite's block traces, and how long they take through the driverlet and through Linux."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from boardyard_workers.experiments import BootedBoard, CheckFailedError
from boardyard_workers.experiments.driverlet.driverlet import Driverlet
from boardyard_workers.experiments.driverlet.media import Drive
from boardyard_workers.experiments.driverlet.payload import Request
from boardyard_workers.experiments.driverlet.replayer import Outcome, Replayer, Way

_ROWS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4000)"
WORKLOADS = {
    "load": "CREATE TABLE t(id INTEGER PRIMARY KEY, k INTEGER, body BLOB);"
    "CREATE INDEX by_k ON t(k);"
    f"{_ROWS} INSERT INTO t SELECT i, i * 7919 % 4001, zeroblob(400) FROM n;",
    "insert": "".join(
        f"INSERT INTO t(k, body) VALUES({n * 331}, zeroblob(400));" for n in range(12)
    ),
    "select": "SELECT sum(length(body)) FROM t WHERE k < 60;",
    "update": "".join(
        f"UPDATE t SET body = zeroblob(300) WHERE k / 4 = {n * 97};" for n in range(8)
    ),
    "delete": "DELETE FROM t WHERE k < 100;",
}
"""They run in this order, on one database."""
WAYS: tuple[Way, ...] = ("secure", "sync", "buffered")
_ISSUED = re.compile(r"block_rq_issue: \d+,\d+ F?([RW])\w* \d+ \(.*?\) (\d+) \+ ([1-9]\d*) ")
_FILE_SYSTEM_PAGES = 16384
_FORGET_PAGES = "echo 3 >/proc/sys/vm/drop_caches"
_TRACE = f"""
cd /sys/kernel/tracing
sync; {_FORGET_PAGES}; : >trace
echo "dev == $(( $(stat -c '0x%t << 20 | 0x%T' "$DISK") ))" >events/block/block_rq_issue/filter
echo 1 >events/block/block_rq_issue/enable
sqlite3 -bail /tmp/medium/bench.db "$SQL" >/dev/null || exit
echo 0 >events/block/block_rq_issue/enable
cat trace >"$OLDPWD/trace"
"""


def trace_workloads(board: BootedBoard, drive: Drive) -> dict[str, list[Request]]:
    """What Linux asks of the medium while SQLite works on an ext2 file system there."""
    drive.give_to(board, "linux")
    board.execute(
        f"mke2fs -F -b 4096 {drive.disk} {_FILE_SYSTEM_PAGES} >/dev/null && "
        f"mkdir -p /tmp/medium && mount -t ext4 {drive.disk} /tmp/medium"
    )
    traces = {}
    for name, sql in WORKLOADS.items():
        board.execute(_TRACE, env={"DISK": drive.disk, "SQL": sql})
        if not (requests := read_trace(board.get("trace").read_text())):
            raise CheckFailedError(f"SQLite's {name} made no request of {drive.disk}.")
        traces[name] = requests
    board.execute("umount /tmp/medium")
    return traces


def read_trace(text: str) -> list[Request]:
    found = enumerate(_ISSUED.findall(text))
    return [
        Request(way == "W", int(sector), int(blocks), tag) for tag, (way, sector, blocks) in found
    ]


Times = dict[str, int]
"""Nanoseconds, by trace."""


@dataclass
class Race:
    board: BootedBoard
    drive: Drive
    driverlet: Driverlet
    replayer: Replayer
    traces: Mapping[str, Sequence[Request]]

    def round(self, number: int) -> dict[str, Times]:
        """By way, and as `from_linux`. The driverlet goes first in every other round."""
        times: dict[str, Times] = {}
        for contestant in (self._driverlet, self._linux)[:: -1 if number % 2 else 1]:
            times |= contestant()
        return times

    def _driverlet(self) -> dict[str, Times]:
        self.drive.give_to(self.board, "secure")
        outcomes = {
            name: self._run(
                [part for each in trace for part in self.driverlet.split(each)], "secure"
            )
            for name, trace in self.traces.items()
        }
        return {
            "secure": {name: sum(o.time_ns for o in made) for name, made in outcomes.items()},
            "from_linux": {
                name: sum(o.from_linux_ns for o in made) for name, made in outcomes.items()
            },
        }

    def _linux(self) -> dict[str, Times]:
        self.drive.give_to(self.board, "linux")
        return {
            way: {
                name: sum(o.time_ns for o in self._run(trace, way))
                for name, trace in self.traces.items()
            }
            for way in WAYS[1:]
        }

    def _run(self, requests: Sequence[Request], way: Way) -> list[Outcome]:
        self.board.execute(f"sync; {_FORGET_PAGES}")
        # This wakes the device, which after Linux's turn is a reset.
        waking = Request(write=False, sector=_FILE_SYSTEM_PAGES * 8, blocks=1, tag=0)
        return self.replayer.run_all([waking, *requests], way, keep_data=False)[1:]

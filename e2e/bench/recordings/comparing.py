# SPDX-License-Identifier: Apache-2.0
"""The diff at a tenth of the size and at the whole, and GNU diff on the same accesses."""

import subprocess
from functools import partial
from pathlib import Path

from e2e.harness.recordings import mmc_log
from e2e.harness.timing import race
from importing import REQUESTS

from boardyard_schemas.recordings.comparing.comparison import Comparison
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.importing.importer import import_recording
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.reader import Recording

_CHANGED_EVERY, _MISSING_EVERY = 500, 1300


def measure(folder: Path) -> dict[str, float]:
    tenth, whole = _pair(folder, REQUESTS // 10), _pair(folder, REQUESTS)
    growth = race([(partial(_ours, *whole), partial(_ours, *tenth))] * 5)
    stripped = [_accesses_of(log) for log in tenth[1:]]
    beside_diff = race([(partial(_ours, *tenth), partial(_gnu_diff, *stripped))] * 3)
    return {
        "diff_s": growth.ours_s,
        "diff_tenth_s": growth.peer_s,
        "diff_growth_ratio": growth.ratio,
        "diff_tenth_time_ratio_vs_gnu": beside_diff.ratio,
    }


def _pair(folder: Path, requests: int) -> tuple[int, Path, Path]:
    """Two runs whose polls and data differ throughout, with real differences at a steady rate."""
    moved = set(range(_CHANGED_EVERY, requests, _CHANGED_EVERY))
    missing = set(range(_MISSING_EVERY + 7, requests, _MISSING_EVERY))
    a = mmc_log(folder / f"a-{requests}.txt", requests, seed=1)
    b = mmc_log(folder / f"b-{requests}.txt", requests, seed=2, moved=moved, missing=missing)
    for log in (a, b):
        import_recording(log, log.with_suffix(".rec"), Catalog())
    return len(moved) + len(missing), a, b


def _ours(differences: int, *logs: Path) -> None:
    """From the two files on disk."""
    a, b = (Inspector(Recording.open(log.with_suffix(".rec")), Catalog()) for log in logs)
    found = Comparison(a, b).diff().total_differences
    assert found == differences, (found, differences)


def _accesses_of(log: Path) -> Path:
    """Without the times, or every line would differ."""
    with log.open() as lines, log.with_suffix(".bare").open("w") as bare:
        bare.writelines(line.partition(": ")[2] for line in lines)
    return log.with_suffix(".bare")


def _gnu_diff(a: Path, b: Path) -> None:
    assert subprocess.run(["diff", a, b], capture_output=True, check=False).returncode == 1

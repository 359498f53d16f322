# SPDX-License-Identifier: Apache-2.0
"""From a log to a checked .rec file, for each format; and beside a script that only parses."""

import re
import shutil
from functools import partial
from pathlib import Path
from statistics import median

from e2e.harness import recordings
from e2e.harness.timing import race, seconds

from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.importing.importer import import_recording
from boardyard_schemas.recordings.reader import Recording

EVENTS = 5_000_000
REQUESTS = 201_000
"""Of 25 or 26 events each, on average."""
MMC_LOG = "mmc.txt"
_ACCESS = re.compile(r"\[(\d+)\] (\S+) +(\d+)\.(\d+): (\w+): (read|write):(\w+):(\w{8})$")


def measure(folder: Path) -> dict[str, float]:
    target, rates = folder / "imported.rec", {}

    def ours(source: Path) -> None:
        import_recording(source, target, Catalog())
        Recording.open(target)

    log = recordings.mmc_log(folder / MMC_LOG, REQUESTS)
    result = race([(partial(ours, log), partial(_script, log))] * 3)
    rates["mmc"] = _events(target) / result.ours_s
    others = {
        "rwmmio": partial(recordings.rwmmio_log, requests=REQUESTS),
        "mmiotrace": partial(recordings.mmiotrace_log, requests=REQUESTS),
        "v3d": partial(recordings.v3d_log, jobs=EVENTS // 16),
        "mali": partial(recordings.mali_folder, jobs=EVENTS // 14),
    }
    for name, write in others.items():
        (folder / name).mkdir()
        source = write(folder / name / "log")
        time_s = median(seconds(partial(ours, source)) for _ in range(3))
        rates[name] = _events(target) / time_s
        shutil.rmtree(folder / name)
    return {
        "import_events_per_s": min(rates.values()),
        **{f"import_{name}_events_per_s": rate for name, rate in rates.items()},
        "import_time_ratio_vs_script": result.ratio,
    }


def _events(path: Path) -> int:
    events = len(Recording.open(path).events)
    assert events >= EVENTS, events
    return events


def _script(log: Path) -> None:
    """What people write today. It infers, checks and stores nothing."""
    with log.open() as lines:
        found = filter(None, map(_ACCESS.search, lines))
        rows = [(int(m[3] + m[4]), m[6] == "read", m[7], int(m[8], 16)) for m in found]
    assert rows

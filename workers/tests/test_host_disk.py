# SPDX-License-Identifier: Apache-2.0
import errno
import os
import shutil
import time
from pathlib import Path

from boardyard_lab.errors import LabError
from boardyard_lab.runner import BoardFileError
from boardyard_workers.attempts.blob_cache import BlobCache, forget_unused_blobs
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.host_disk import blame_full_disk, why_too_full
from boardyard_workers.settings import HostSettings


def test_a_log_with_no_room_stops_nothing_and_remembers_why(tmp_path):
    journal = Journal(Path("/dev/full"))
    with journal.step("Flash"):
        journal.log("a line")
    assert (journal.steps[0].state, journal.failure.errno) == ("done", errno.ENOSPC)
    settings = HostSettings(home=tmp_path, host="bench")
    (wrapped := LabError("The meter failed.")).__cause__ = journal.failure
    assert "disk of lab host bench is full" in blame_full_disk(settings, wrapped)
    assert blame_full_disk(settings, LabError("The meter failed.")) is None
    assert blame_full_disk(settings, BoardFileError(errno.ENOSPC, "The board's own")) is None


def test_a_host_under_its_reserve_says_so(tmp_path):
    assert why_too_full(HostSettings(home=tmp_path, reserve_bytes=1)) is None
    whole = shutil.disk_usage(tmp_path).total
    assert "has less than" in why_too_full(HostSettings(home=tmp_path, reserve_bytes=whole))


def test_cached_blobs_go_after_a_week_unused_or_an_hour_when_room_is_short(tmp_path):
    (folder := tmp_path / "blobs").mkdir()
    (folder / ".cut-short").mkdir()
    for name, hours in {".cut-short": 200, "old": 200, "used-again": 200, "recent": 2}.items():
        (folder / name).touch()
        os.utime(folder / name, (0, time.time() - hours * 3600))
    BlobCache(None, tmp_path).fetch("used-again")
    forget_unused_blobs(tmp_path, short_of_room=False)
    assert {path.name for path in folder.iterdir()} == {"used-again", "recent"}
    forget_unused_blobs(tmp_path, short_of_room=True)
    assert {path.name for path in folder.iterdir()} == {"used-again"}

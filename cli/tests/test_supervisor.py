# SPDX-License-Identifier: Apache-2.0
import os
from pathlib import Path

from boardyard.supervision import supervisor
from boardyard.supervision.supervisor import Part, Supervisor


def supervise(script, folder):
    parts = [Part("sleeper", ["sh", "-c", script])]
    return Supervisor(parts, os.environ, folder, lambda pids: None, lambda line: None)


def is_alive(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_a_part_that_cannot_start_is_reported_with_its_last_words(tmp_path, until):
    with supervise("echo no such port; exit 1", tmp_path) as running:
        assert until(running.failure).endswith("no such port")


def test_a_part_that_will_not_stop_is_killed_with_its_children(tmp_path, until, monkeypatch):
    monkeypatch.setattr(supervisor, "STOP_GRACE_S", 0.2)
    log = tmp_path / "sleeper.log"
    with supervise("trap '' TERM; sleep 600 & echo $$ $!; wait", tmp_path):
        pids = until(lambda: log.exists() and log.read_text().split())
        assert all(map(is_alive, pids))
    assert until(lambda: not any(map(is_alive, pids)))

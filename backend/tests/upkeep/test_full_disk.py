# SPDX-License-Identifier: Apache-2.0
"""The lab on a small tmpfs that is really full.

Whoever may not mount one gets these tests in a user namespace. Where that too is forbidden, the
first three still run: they need no privilege.
"""

import errno
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import event
from sqlalchemy.pool import Pool

from boardyard_backend.backups.making import back_up
from boardyard_backend.store.room import BALLAST_BYTES, Room
from boardyard_schemas.agent_link import StreamPiece

MIB = 1 << 20
RESERVE = 2 * MIB
BYTES = {"Content-Type": "application/octet-stream"}
MOUNT = ["mount", "-t", "tmpfs", "-o", "size=32m", "none"]
IN_A_NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]


def succeeds(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if not succeeds(*MOUNT, folder):
        pytest.skip("this user may not mount")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def small(open_work, disk):
    with open_work(disk / "home", reserve_bytes=RESERVE, database_url=None) as work:
        yield work


def fill(disk, leaving=0):
    """As another program would."""
    with (disk / "hog").open("ab", buffering=0) as hog:
        with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):  # noqa: PT012
            while True:
                hog.write(bytes(MIB))
        hog.truncate(hog.tell() - leaving)


def fill_for_good(work, disk):
    """Also takes the room that the lab makes by giving up ballast."""

    def is_spent():
        fill(disk)
        return (work.home / "ballast").stat().st_size <= BALLAST_BYTES // 3

    work.lab.until(is_spent)
    fill(disk)


def assert_full(answer, words):
    assert answer.status_code == 507, answer.text
    assert words in answer.json()["message"]
    assert "boardyard cleanup" in answer.json()["message"]


def assert_undamaged(work):
    with closing(sqlite3.connect(work.home / "boardyard.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
    assert back_up(work.lab.settings, io.BytesIO()).warnings == []  # it hashes every blob
    assert list((work.home / "blobs/incoming").iterdir()) == []


def big_table(rows):
    return b"time (s),power (W)\n" + b"".join(b"%d,%d\n" % (n, n % 7) for n in range(rows))


def test_the_reserve_refuses_files_and_lets_the_database_work(lab, monkeypatch):
    table = lab.upload(big_table(3))
    assignment = lab.claim(lab.launch()[1][0])
    assert lab.get("/storage")["too_full"] is None
    monkeypatch.setattr(Room, "free_bytes", lambda room: room.reserve_bytes)
    assert "less than 512.0 MiB free" in lab.get("/storage")["too_full"]
    assert_full(lab.admin.post("/blobs", content=b"small"), "too full")
    assert_full(lab.admin.post("/imports", json={"blob": table, "name": "t.csv"}), "too full")
    lab.person("the-database-still-works")
    lab.agent.send(StreamPiece(stream=assignment["log_stream"], offset=0, data=b"x").pack())
    lab.finish(assignment, "error", retry=True)
    lab.until(lambda: set(lab.board_states().values()) == {"idle"})  # so the link has held
    assert "less than" in lab.get(f"/runs/{assignment['run_id']}")["waiting"]


def test_a_lease_that_lapses_meanwhile_names_the_disk(open_lab, tmp_path, monkeypatch):
    with open_lab(tmp_path, lease_s=2) as lab:
        _, [run] = lab.launch()
        lab.attempt(run)
        monkeypatch.setattr(Room, "free_bytes", lambda room: 0)
        assert "disk was full" in lab.until(lambda: lab.attempt(run)["message"])


def test_sqlites_own_lack_of_room_is_a_507_and_passes(open_work, tmp_path):
    pages = [2**30]

    def limit(connection, record, proxy):
        if isinstance(connection, sqlite3.Connection):
            connection.execute(f"PRAGMA max_page_count = {pages[0]}")

    event.listen(Pool, "checkout", limit)
    try:
        with open_work(tmp_path, database_url=None) as work:
            pages[0] = 1
            assert_full(work.lab.submit(repeats=2000), "database's disk is full")
            assert work.lab.get("/campaigns")["total"] == 0
            pages[0] = 2**30
            work.campaign("with room")
            assert_undamaged(work)
    finally:
        event.remove(Pool, "checkout", limit)


def test_without_the_right_to_mount_the_rest_run_in_a_user_namespace(tmp_path):
    if succeeds(*MOUNT, tmp_path):
        subprocess.run(["umount", tmp_path], check=True)
        pytest.skip("they run directly")
    if not succeeds(*IN_A_NAMESPACE, *MOUNT, tmp_path):
        pytest.skip("user namespaces are forbidden")
    pytest_again = [
        sys.executable,
        "-m",
        "pytest",
        __file__,
        "-k",
        "not (lack or refuses or lapses)",
    ]
    options = [f"--basetemp={tmp_path / 'inner'}", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [*IN_A_NAMESPACE, *pytest_again, *options], capture_output=True, text=True
    )
    assert (done.returncode, " passed, 1 skipped" in done.stdout) == (0, True), done.stdout


def test_uploads_imports_and_streams_stop_at_the_reserve(small, disk):
    work, lab = small, small.lab
    table = lab.upload(big_table(300_000))
    campaign, assignment = work.start("under way")
    stream = assignment["log_stream"]
    before = work.blobs()
    fill(disk, leaving=RESERVE + MIB)
    assert "less than 4.0 MiB free" in lab.get("/storage")["too_full"]

    large = os.urandom(3 * MIB)
    assert_full(lab.admin.post("/blobs", content=large), "too full")
    assert_full(lab.admin.post("/blobs", content=iter([large])), "too full")
    assert_full(
        lab.worker.patch(f"/streams/{stream}?offset=0", content=large, headers=BYTES), "too full"
    )
    request = {"blob": table, "name": "big.csv"}
    assert_full(lab.admin.post("/imports", json=request), "full")
    assert work.blobs() == before
    lab.person("the-database-still-works")
    assert_undamaged(work)

    (disk / "hog").unlink()
    assert lab.get("/storage")["too_full"] is None
    assert lab.append(stream, 0, large) == len(large)
    work.end(campaign, assignment)
    assert lab.admin.get(f"/artifacts/{stream}").content == large
    assert lab.admin.post("/imports", json=request).json()["samples"] == 300_000


def test_with_no_reserve_the_file_system_refuses_and_nothing_partial_stays(open_work, disk):
    with open_work(disk / "home", reserve_bytes=0, database_url=None) as work:
        lab = work.lab
        request = {"blob": lab.upload(big_table(300_000)), "name": "big.csv"}
        before = work.blobs()
        fill(disk, leaving=3 * MIB // 2)
        assert_full(lab.admin.post("/imports", json=request), "server's disk is full")
        assert (work.blobs(), lab.get("/traces")["total"]) == (before, 0)
        assert_undamaged(work)


def test_on_a_disk_with_no_byte_free_it_says_so_reads_and_cleans_up(small, disk):
    work, lab = small, small.lab
    old = work.campaign("old", samples=1_500_000)
    [trace] = work.artifacts(old).values()
    assert lab.get(f"/traces/{trace['id']}")["samples"] == 1_500_000  # and so it is open
    fill_for_good(work, disk)
    assert shutil.disk_usage(disk).free == 0

    assert_full(lab.submit(repeats=20_000), "database's disk is full")
    assert_full(lab.admin.post("/blobs", content=b"small"), "too full")
    assert lab.get("/campaigns")["total"] == 1
    assert len(lab.admin.get(f"/artifacts/{trace['id']}").content) == trace["size"]

    assert work.apply(work.preview(older_than_days=0))["freed_bytes"] == trace["size"]
    assert shutil.disk_usage(disk).free > trace["size"] > 2 * RESERVE
    work.campaign("after")
    assert_undamaged(work)
    (disk / "hog").unlink()
    lab.until(lambda: (work.home / "ballast").stat().st_size == BALLAST_BYTES)


def test_a_stopped_lab_on_a_full_disk_is_backed_up_and_cleaned_up(
    open_work, disk, tmp_path, boardyard
):
    with open_work(disk / "home", reserve_bytes=RESERVE, database_url=None) as work:
        work.campaign("old", samples=1_000_000)
    fill(disk)
    assert boardyard("backup", tmp_path / "lab.tar", home=work.home).returncode == 0
    fill(disk)
    done = boardyard("cleanup", "--older-than=0", "--yes", home=work.home)
    assert "Removed the files of 1 campaign (4." in done.stderr
    assert_undamaged(work)


def test_a_backup_restore_or_export_onto_a_full_disk_leaves_no_part(
    work, disk, tmp_path, boardyard
):
    campaign = work.campaign("large", samples=500_000)
    lab = {"home": work.home, "database_url": work.lab.settings.database_url}
    back_up(work.lab.settings, backup := io.BytesIO())
    (disk / "lab.tar").write_bytes(b"last night's")
    fill(disk, leaving=MIB)
    for done in (
        boardyard("backup", disk / "lab.tar", "--force", **lab),
        boardyard("restore", "-", stdin=backup.getvalue(), home=disk / "home", reserve_bytes="0"),
        work.command("export", campaign, "--artifacts", "--out", disk / "out"),
    ):
        assert done.returncode == 1
        assert done.stderr.startswith("boardyard: The disk"), done.stderr
    left = {str(path.relative_to(disk)) for path in disk.rglob("*") if path.is_file()}
    [ledger] = (disk / "out/.boardyard-export").iterdir()
    exported = {f"out/{name}" for name in json.loads(ledger.read_text())}
    assert left == {"hog", "lab.tar", str(ledger.relative_to(disk)), *exported}
    assert (disk / "lab.tar").read_bytes() == b"last night's"

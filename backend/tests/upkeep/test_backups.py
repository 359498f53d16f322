# SPDX-License-Identifier: Apache-2.0
"""A restored lab is judged by what its API answers, and the file by tar and sha256sum."""

import gzip
import io
import json
import random
import sqlite3
import subprocess
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import httpx
import pytest
from alembic import command

from boardyard.supervision.ports import claim_ports
from boardyard_backend.backups.making import back_up
from boardyard_backend.backups.restoring import restore
from boardyard_backend.settings import Settings
from boardyard_backend.store.database import Database, alembic_config
from boardyard_backend.store.schema import whole_schema
from boardyard_schemas.problems import BadInputError

PASSWORD = "a password to restore"


def backup_of(settings):
    back_up(settings, file := io.BytesIO())
    return file.getvalue()


def restore_into(home, backup, *, replace=False, **settings):
    return restore(Settings(home=home, **settings), io.BytesIO(backup), replace=replace)[1]


def files_of(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def fill(work):
    lab = work.lab
    lab.person("ann", password=PASSWORD)
    cleaned = work.campaign("cleaned é☃")
    kept = work.campaign("kept", "failed", output=b"\0\xff output")
    work.pin(campaign_id=kept)
    work.apply(work.preview(older_than_days=0))
    work.imported("bench.csv")
    lab.admin.delete(f"/traces/{work.imported('deleted.csv', watts=9)}").raise_for_status()
    new = {"campaign": lab.get(f"/campaigns/{cleaned}")["spec"], "rules": {"cron": "0 3 29 2 *"}}
    lab.admin.post("/schedules", json=new).raise_for_status()


def seen_in(lab):
    paths = ["/campaigns", "/traces", "/schedules", "/pins", "/removed-artifacts", "/users"]
    paths += [f"/campaigns/{number}/results.json" for number in (1, 2)] + ["/runs/1", "/runs/2"]
    seen = {path: lab.get(path) for path in paths}
    artifacts = [*seen["/runs/2"]["attempts"][0]["artifacts"], *seen["/traces"]["items"]]
    files = [f"/artifacts/{artifact['id']}" for artifact in artifacts]
    files += [f"/blobs/{seen['/traces']['items'][0]['source_sha256']}"]
    return seen | {path: lab.admin.get(path).raise_for_status().content for path in files}


@pytest.fixture(scope="module")
def original(open_work, tmp_path_factory, boardyard):
    """A backup of a running lab, and what that lab showed."""
    folder = tmp_path_factory.mktemp("original")
    with open_work(folder / "home", database_url=None) as work:
        fill(work)
        work.lab.admin.put("/cleanup/policy", json={"older_than_days": 9}).raise_for_status()
        done = boardyard("backup", folder / "lab.tar", home=work.home)
        assert (done.returncode, done.stderr[:9]) == (0, "Backed up"), done.stderr
        return folder / "lab.tar", seen_in(work.lab)


def test_the_file_is_private_and_standard_tools_check_it(original, tmp_path):
    file, _ = original
    assert file.stat().st_mode & 0o777 == 0o600
    subprocess.run(["tar", "-xf", file], cwd=tmp_path, check=True)
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "boardyard-backup.json").read_text())["format"] == 1


def test_a_lab_goes_to_postgresql_and_back_whole(
    original, open_work, postgres, tmp_path, boardyard
):
    file, seen = original
    first = {"home": tmp_path / "first", "database_url": postgres.new_database()}
    done = boardyard("restore", file, **first)
    assert b"with 2 campaigns" in done.stdout, done.stderr
    assert b"policy is off" in done.stdout
    with open_work(**first) as work:
        assert seen_in(work.lab) == seen
        piped = boardyard("backup", "-", **first).stdout
        assert work.imported("new.csv") == seen["/traces"]["items"][0]["id"] + 2
        assert work.campaign("after") == 3
        assert "Stop it first" in boardyard("restore", file, "--replace", **first).stderr
    with pytest.raises(BadInputError, match="--replace"):
        restore_into(backup=piped, **first)
    restore_into(backup=piped, replace=True, **first)
    second = {"home": tmp_path / "second", "database_url": None}
    assert boardyard("restore", "-", stdin=gzip.compress(piped), **second).returncode == 0
    for settings in (first, second):
        with open_work(**settings) as work:
            assert seen_in(work.lab) == seen
            assert work.imported("new.csv") == seen["/traces"]["items"][0]["id"] + 2
            proof = {"name": "ann", "password": PASSWORD}
            assert work.lab.browser().post("/session/password", json=proof).is_success


def test_a_damaged_backup_is_refused_and_the_lab_is_untouched(original, tmp_path):
    whole = original[0].read_bytes()
    restore_into(tmp_path, whole)
    before = files_of(tmp_path)
    with tarfile.open(original[0]) as tar:
        members = tar.getmembers()
    end = members[-1].offset_data + members[-1].size
    places = [m.offset_data + m.size // 2 for m in members if m.size] + [m.offset for m in members]
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in places]
    cuts = [0, 100, *(m.offset for m in members), *random.Random(1).sample(range(end), 20)]
    one_less = whole[: members[5].offset] + whole[members[6].offset :]
    others = [one_less, b"name: a campaign\n" * 99, gzip.compress(whole)[:-2000]]
    for damaged in (*flipped, *(whole[:cut] for cut in cuts), *others):
        with pytest.raises(BadInputError, match=r"damaged"):
            restore_into(tmp_path, damaged, replace=True)
    with pytest.raises(BadInputError, match="a lab here already"):
        restore_into(tmp_path, whole)
    assert files_of(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("boardyard-backup.json", {"format": 2, "novelty": 1}, "newer Boardyard"),
        ("boardyard-backup.json", {"revision": "9999"}, "newer Boardyard"),
        ("../outside", {}, "which no backup does"),
    ],
)
def test_a_newer_backup_or_a_stray_member_is_refused(original, tmp_path, name, change, words):
    with tarfile.open(original[0]) as tar:
        manifest = json.dumps(json.load(tar.extractfile(tar.next())) | change).encode()
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as tar:
        for member in map(tarfile.TarInfo, dict.fromkeys(["boardyard-backup.json", name])):
            member.size = len(manifest)
            tar.addfile(member, io.BytesIO(manifest))
    with pytest.raises(BadInputError, match=words):
        restore_into(tmp_path / "home", file.getvalue())
    assert files_of(tmp_path) == {}


@pytest.mark.parametrize("on_postgres", [False, True])
def test_a_failure_in_the_last_step_undoes_it(
    original, open_work, postgres, tmp_path, monkeypatch, on_postgres
):
    settings = {"database_url": postgres.new_database() if on_postgres else None}
    with open_work(tmp_path, **settings) as work:
        _, assignment = work.start("the old lab's")
    before = files_of(tmp_path)
    monkeypatch.setattr("os.sync", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        restore_into(tmp_path, original[0].read_bytes(), replace=True, **settings)
    assert files_of(tmp_path) == before
    with open_work(tmp_path, **settings) as work:
        assert work.lab.get(f"/runs/{assignment['run_id']}")["campaign_name"] == "the old lab's"


def test_a_restore_mends_a_wrecked_database_and_a_rotten_blob(original, open_work, tmp_path):
    file, seen = original
    restore_into(tmp_path, file.read_bytes())
    rotten = max(tmp_path.glob("blobs/??/*"), key=lambda path: path.stat().st_size)
    rotten.write_bytes(b"rot")
    [warning] = back_up(Settings(home=tmp_path), io.BytesIO()).warnings
    assert f"{rotten} does not match" in warning
    (tmp_path / "boardyard.sqlite").write_bytes(b"wreck" * 1000)
    restore_into(tmp_path, file.read_bytes(), replace=True)
    with open_work(tmp_path, database_url=None) as work:
        assert work.preview(older_than_days=0)["later_bytes"] == 0
        assert seen_in(work.lab) == seen


def test_a_backup_of_older_tables_comes_through_the_migrations(open_work, postgres, tmp_path):
    old = Settings(home=tmp_path / "old")
    old.blob_dir.mkdir(parents=True)
    database = Database(old.database, on_commit=lambda changes: None)
    with database.writing() as session:
        command.upgrade(alembic_config(session.connection()), "0001")
    database.engine.dispose()
    with closing(sqlite3.connect(old.sqlite_file)) as connection, connection:
        connection.execute("INSERT INTO users VALUES (7, ?, 'member')", ["old\0timer"])
    settings = {"home": tmp_path / "new", "database_url": postgres.new_database()}
    restore_into(backup=backup_of(old), **settings)
    with open_work(**settings) as work:
        [user] = (user for user in work.lab.get("/users") if user["name"] == "old\ufffdtimer")
        assert (user["role"], user["disabled"]) == ("member", False)


def test_every_column_is_of_a_type_that_a_backup_carries():
    for table in whole_schema().tables.values():
        for column in table.columns:
            plain = getattr(column.type, "impl_instance", column.type)
            if type(plain).__name__ not in ("JSON", "Enum"):
                assert plain.python_type in (int, float, bool, str, datetime), column


def test_leases_end_and_a_run_under_way_keeps_its_trace_and_runs_again(
    lab, work, open_work, tmp_path_factory
):
    campaign, assignment = work.start("interrupted", retries=0)
    reservation, grant = work.reserve("b2")
    backup = backup_of(lab.settings)
    work.end(campaign, assignment)
    home = tmp_path_factory.mktemp("restored")
    assert restore_into(home, backup).interrupted_runs == 1
    with open_work(home, database_url=None) as after:
        run = assignment["run_id"]
        first = after.lab.attempt(run)
        assert (first["state"], first["message"][:20]) == ("error", "The lab was restored")
        assert after.lab.get(f"/traces/{first['artifacts'][0]['id']}")["samples"] == 2000
        assert "was restored" in after.lab.get(reservation)["message"]
        after.lab.report(settled=[first["lease_id"], grant["lease_id"]])
        after.lab.finish(after.lab.claim(run, 2))
        assert after.lab.get(f"/runs/{run}")["state"] == "passed"
        after.lab.until(lambda: set(after.lab.board_states().values()) == {"idle"})


def test_backups_of_a_busy_lab_each_hold_one_moment(lab, work, tmp_path_factory):
    stop = threading.Event()

    def back_up_often():
        backups = []
        while not stop.wait(0.02):
            backups.append(backup_of(lab.settings))
        return backups

    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(back_up_often)
        try:
            for number in range(5):
                work.campaign(f"busy {number}", output=bytes([number]))
        finally:
            stop.set()
    backups = backing_up.result()
    assert len(backups) > 1
    for backup in backups[:: len(backups) // 6 + 1]:
        restore_into(home := tmp_path_factory.mktemp("moment"), backup)
        with closing(sqlite3.connect(home / "boardyard.sqlite")) as connection:
            for (sha256,) in connection.execute("SELECT sha256 FROM artifacts"):
                assert (home / "blobs" / sha256[:2] / sha256).is_file()
            counts = "SELECT count(*) FROM runs WHERE state = 'passed' UNION SELECT count(*)"
            assert len(connection.execute(f"{counts} FROM metrics").fetchall()) == 1


def test_influxdbs_history_is_carried_or_else_rebuilt(open_work, serve_part, tmp_path):
    port = claim_ports(count=2)
    url = f"http://127.0.0.1:{port}"
    settings = {"home": tmp_path, "influx_url": url, "database_url": None}

    def query(statement):
        answer = httpx.post(f"{url}/query", params={"db": "boardyard", "q": statement}).json()
        return answer["results"][0].get("series", [])

    def runs():
        return query("SELECT * FROM power, rail_power, metric")

    with serve_part("influxdb", port):
        query("DROP DATABASE boardyard")
        with open_work(**settings) as work:
            work.campaign("measured")
            work.lab.until(lambda: [len(series["values"]) for series in runs()] == [1, 20, 20])
            history, health = runs(), query("SELECT * FROM queue LIMIT 1")
            carried = backup_of(work.lab.settings)
            down = work.lab.settings.model_copy(
                update={"influx_url": f"http://127.0.0.1:{claim_ports()}"}
            )
            [warning] = back_up(down, lacking := io.BytesIO()).warnings
            assert "will rebuild" in warning
            work.campaign("after the backup")
            work.lab.until(lambda: query("SELECT * FROM metric WHERE run = '2'"))

        restore_into(backup=carried, replace=True, **settings)
        with open_work(**settings) as work:
            work.lab.until(lambda: not query("SELECT * FROM metric WHERE run = '2'"))
        for backup in (carried, lacking.getvalue()):
            query("DROP DATABASE boardyard")
            restore_into(backup=backup, replace=True, **settings)
            with open_work(**settings) as work:
                work.lab.until(lambda: runs() == history)
                work.lab.until(lambda: not (tmp_path / "restored-series").exists())
            assert (query("SELECT * FROM queue LIMIT 1") == health) == (backup is carried)
        query("DROP DATABASE boardyard")


def test_bad_arguments_exit_2_and_change_nothing(original, tmp_path, boardyard):
    file, home = original[0], original[0].with_name("home")
    (cut := tmp_path / "cut.tar").write_bytes(file.read_bytes()[:5000])
    for arguments, words in {
        ("backup", cut): "exists already",
        ("restore", "--check", cut): f"{cut}: This backup is damaged or cut short",
        ("restore", tmp_path / "absent.tar"): "No such file",
    }.items():
        done = boardyard(*arguments, home=home)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    with pytest.raises(BadInputError, match="No lab keeps its data here"):
        backup_of(Settings(home=tmp_path / "elsewhere"))
    assert list(tmp_path.iterdir()) == [cut]

# SPDX-License-Identifier: Apache-2.0
"""Schedules in a real backend. A second one shares its database, and is told what time it is."""

import json
import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from boardyard_backend.context import Backend
from boardyard_backend.schedules import courier, firing
from boardyard_backend.schedules.timekeeper import Timekeeper
from boardyard_backend.store.columns import now
from boardyard_backend.store.schedule_tables import ScheduleRow
from boardyard_workers.experiments.shell import Shell

FIRST = datetime(2090, 1, 1, 3, tzinfo=UTC)
DAY, HOUR = timedelta(days=1), timedelta(hours=1)
CAMPAIGN = {"name": "nightly", "experiment": "shell", "params": {"commands": ["true"]}}


@contextmanager
def second_backend(settings):
    backend = Backend(settings)
    yield backend
    backend.database.engine.dispose()


@pytest.fixture
def other(lab):
    with second_backend(lab.settings) as backend:
        yield backend


class Nightly:
    """A schedule for 03:00 that is next due at FIRST."""

    def __init__(self, lab, other, owner=None, campaign=(), **rules):
        self.lab, self.other = lab, other
        new = {"campaign": CAMPAIGN | dict(campaign), "rules": {"cron": "0 3 * * *", **rules}}
        self.id = (owner or lab.admin).post("/schedules", json=new).raise_for_status().json()["id"]
        self.path = f"/schedules/{self.id}"
        self.make_due(FIRST)

    def make_due(self, at):
        with self.other.database.writing() as session:
            session.get(ScheduleRow, self.id).next_at = at

    def tick(self, at=None):
        Timekeeper(self.other).tick(at)

    def post(self, action):
        return self.lab.admin.post(f"{self.path}/{action}").raise_for_status()

    def firings(self):
        return self.lab.get(f"{self.path}/firings")["items"][::-1]

    def states(self):
        return [firing["state"] for firing in self.firings()]

    def start(self):
        campaign = self.post("fire").json()["campaign_id"]
        [run] = self.lab.get(f"/campaigns/{campaign}/runs")["items"]
        return campaign, self.lab.claim(run["id"])

    def run(self, state="passed", **figures):
        campaign, assignment = self.start()
        self.lab.finish(assignment, state)
        if state == "passed":
            figures = {
                k: {"value": v, "unit": "B", "origin": "emulated"} for k, v in figures.items()
            }
            report = {"summary": {"figures": figures}}
            self.lab.worker.put(f"/campaigns/{campaign}/summary", json=report).raise_for_status()
        self.tick()
        return self.firings()[-1]


@pytest.fixture
def hook():
    """A webhook on loopback. It gives each of `answers` once, and then 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.heard.put(body | {"header": self.headers["Boardyard-Delivery"]})
            answer = server.answers.pop(0) if server.answers else 200
            if answer == "silence":
                self.rfile.read()
                return
            self.send_response(answer)
            self.send_header("Location", server.url)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.answers = queue.Queue(), []
        server.url = f"http://127.0.0.1:{server.server_port}/a-secret"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def test_each_time_fires_once_however_many_try_and_even_after_a_crash(lab, other, monkeypatch):
    nightly = Nightly(lab, other, overlap="run")
    nightly.tick(FIRST - timedelta(seconds=1))
    with monkeypatch.context() as patch:  # after the launch, before the schedule moves on
        patch.setattr(firing, "next_time", lambda *_: 1 / 0)
        nightly.tick(FIRST)
    assert (nightly.firings(), lab.get("/campaigns")["total"]) == ([], 0)
    with ThreadPoolExecutor(6) as pool:
        for day in range(3):
            list(pool.map(nightly.tick, [FIRST + day * DAY] * 6))
    assert [f["due_at"] for f in nightly.firings()] == [f"2090-01-0{d}T03:00:00Z" for d in "123"]
    assert lab.get("/campaigns")["total"] == 3

    nightly.post("pause")
    nightly.tick(FIRST + 3 * DAY)
    assert nightly.states() == ["launched"] * 3
    nightly.post("resume")
    assert lab.get(nightly.path)["next_times"][0] == "2090-01-04T03:00:00Z"
    lab.admin.delete(nightly.path).raise_for_status()
    assert (lab.get("/schedules"), lab.get("/campaigns")["total"]) == ([], 3)


def test_the_rules_for_missed_times_and_overlaps(lab, other):
    once, never = Nightly(lab, other), Nightly(lab, other, missed="skip")
    once.tick(FIRST + 2 * DAY + HOUR)
    assert (once.states(), never.states()) == (["launched"], ["skipped"])
    assert never.firings()[0]["reason"] == "The lab was down at this time and 2 more."

    once.tick(FIRST + 3 * DAY + timedelta(minutes=4))
    assert (once.states(), never.states()) == (["launched", "skipped"], ["skipped", "launched"])
    busy = once.firings()[0]["campaign_id"]
    assert once.firings()[1]["reason"] == f"Campaign {busy} had not ended."

    lab.admin.post(f"/campaigns/{busy}/cancel").raise_for_status()
    lab.until(lambda: lab.get(f"/campaigns/{busy}")["state"] == "cancelled")
    once.tick(FIRST + 5000 * DAY)  # a time that is due now stands in for those missed
    assert once.states() == ["cancelled", "skipped", "skipped", "launched"]
    assert "at least 999 more" in once.firings()[2]["reason"]
    assert lab.get(once.path)["flags"] == 0


def test_it_launches_as_its_owner_and_only_while_they_may(lab, other):
    ada, bob = lab.person("ada", "admin"), lab.person("bob")
    urgent = {"campaign": CAMPAIGN | {"priority": "high"}, "rules": {"cron": "@daily"}}
    assert "Only an admin" in bob.post("/schedules", json=urgent).json()["message"]
    nightly = Nightly(lab, other, ada, campaign={"priority": "high"})
    for action in ("pause", "resume", "fire", "clear-flags", "firings/1/accept"):
        assert bob.post(f"{nightly.path}/{action}").status_code == 403
    assert bob.put(f"{nightly.path}/rules", json={"cron": "@daily"}).status_code == 403
    assert bob.delete(nightly.path).status_code == 403
    campaign = nightly.post("fire").json()["campaign_id"]
    assert lab.get(f"/campaigns/{campaign}")["owner"] == "ada"

    for change, why in (
        ({"role": "member"}, "ada is no admin"),
        ({"role": "viewer"}, "is only a viewer"),
        ({"role": "admin", "disabled": True}, "is disabled"),
    ):
        lab.admin.patch("/users/ada", json=change).raise_for_status()
        refused = nightly.post("fire").json()
        assert (refused["state"], refused["campaign_id"]) == ("refused", None)
        assert why in refused["reason"]
    assert lab.get(nightly.path)["flags"] == 3


def test_it_follows_the_newest_image_or_keeps_its_own(lab, other):
    following, pinned = Nightly(lab, other), Nightly(lab, other, image="pinned")
    [old] = lab.get("/images")
    new = lab.admin.post("/images", json={"name": "stock", "parts": {"disk": lab.upload(b"new")}})
    for nightly, image, words in (
        (following, new.json()["id"], "newest stock"),
        (pinned, old["id"], f"stock {old['id'][:12]}"),
    ):
        _, assignment = nightly.start()
        assert image in json.dumps(assignment)
        assert lab.get(nightly.path)["images"] == [words]


def test_it_says_whether_it_follows_a_name_or_an_id(lab):
    lab.boards["pi"] = {"kind": "rpi3", "power_origin": None}
    lab.report()
    lab.until(lambda: lab.board_states().get("pi") == "idle")
    new = {"name": "lab-virtual-pi", "parts": {"disk": lab.upload(b"another disk")}}
    image = lab.admin.post("/images", json=new).json()["id"][:12]
    spec = {"name": "t", "experiment": "shell", "params": {"commands": ["true"]}}
    for keys, words in (
        ({}, "newest lab-virtual-pi"),
        ({"image": image}, f"lab-virtual-pi {image}"),
    ):
        campaign = spec | keys | {"board": {"kind": "rpi3"}}
        made = lab.admin.post(
            "/schedules", json={"campaign": campaign, "rules": {"cron": "@daily"}}
        )
        assert made.json()["images"] == [words]


def test_a_regression_stays_flagged_until_its_level_is_accepted(lab, other):
    shell = Shell.describe("shell").model_dump()
    shell["metrics"] = {"size": {"unit": "B", "better": "lower"}}
    catalog = {"experiments": [shell], "templates": []}
    lab.worker.put("/hosts/h1/catalog", json=catalog).raise_for_status()
    nightly = Nightly(lab, other, watch=[{"figure": "size", "tolerance_pct": 10}])
    for size in (110, 90, 100, 150, 150):
        last = nightly.run(size=size)
    assert nightly.states() == ["passed"] * 3 + ["regressed"] * 2
    assert last["reason"].startswith("size is 150 B, emulated, against a median of 100 B (+50.0%).")

    nightly.post(f"firings/{last['id']}/accept")
    after = nightly.run(size=160)
    assert (after["state"], after["checks"][0]["median"]) == ("passed", 150)
    assert lab.admin.post(f"{nightly.path}/firings/{after['id']}/accept").status_code == 409
    assert nightly.run(speed=1)["reason"].startswith("size is missing.")
    assert nightly.run("failed")["reason"].startswith("1 of 1 run ended failed.")
    assert lab.get(nightly.path)["flags"] == 3
    nightly.post("clear-flags")
    assert lab.get(nightly.path)["flags"] == 0


def test_a_restart_loses_no_time_and_no_alert_and_doubles_none(open_lab, tmp_path, hook):
    with open_lab(tmp_path) as lab, second_backend(lab.settings) as other:
        hook.answers = [503]
        lab.admin.put("/webhook", json={"url": hook.url}).raise_for_status()
        nightly = Nightly(lab, other, campaign={"name": "<!channel> & co"}, cron="@yearly")
        nightly.run("failed")
        refused = hook.heard.get(timeout=30)
    with second_backend(lab.settings) as nightly.other:
        nightly.make_due(now() - HOUR)
    for _ in range(2):
        with open_lab(tmp_path) as nightly.lab, second_backend(lab.settings) as other:
            nightly.lab.until(lambda: nightly.states() == ["failed", "launched"])
            Timekeeper(other).tick()
            courier.Courier(other.database).tick(now() + DAY)
            assert nightly.lab.get("/campaigns")["total"] == 2
            [delivery] = nightly.lab.get("/webhook")["deliveries"]
            assert (delivery["tries"], delivery["error"]) == (2, None)
    assert list(hook.heard.queue) == [refused]
    assert refused["delivery_id"] == refused["header"] == delivery["id"]
    assert refused["text"].startswith('The schedule "&lt;!channel&gt; &amp; co" failed. 1 of 1')
    assert (refused["event"], refused["url"]) == ("failed", f"{lab.url}/schedules/{nightly.id}")


def test_the_webhook_is_checked_tested_and_removed(lab, other, hook, monkeypatch):
    nightly = Nightly(lab, other)
    nightly.run("failed")
    for url in ("", "127.0.0.1/hook", hook.url.replace("http", "ftp"), "http://", "http://["):
        assert lab.admin.put("/webhook", json={"url": url}).status_code == 422
    assert lab.get("/webhook") == {"url": None, "deliveries": []}
    assert lab.admin.post("/webhook/test").status_code == 409

    lab.admin.put("/webhook", json={"url": hook.url}).raise_for_status()
    assert lab.person("bob").get("/webhook").status_code == 403
    assert "a-secret" not in json.dumps(lab.get("/audit"))
    hook.answers = [200, 307, "silence", 500]
    assert lab.admin.post("/webhook/test").json()["error"] is None
    assert "redirects are not followed" in lab.admin.post("/webhook/test").json()["error"]
    assert [alert["event"] for alert in hook.heard.queue] == ["test", "test"]
    with monkeypatch.context() as patch:
        patch.setattr(courier, "TIMEOUT_S", 1)
        assert "did not answer" in lab.admin.post("/webhook/test").json()["error"]

    nightly.run("failed")
    lab.until(lambda: lab.get("/webhook")["deliveries"][0]["error"] == "It answered 500.")
    lab.admin.delete("/webhook").raise_for_status()
    assert lab.get("/webhook")["deliveries"][0]["next_try_at"] is None


def test_the_command_line(lab, tmp_path):
    def schedule(*arguments):
        token = lab.settings.admin_token.get_secret_value()
        env = {**os.environ, "BOARDYARD_URL": lab.url, "BOARDYARD_TOKEN": token}
        command = [sys.executable, "-m", "boardyard", "schedule", *arguments]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "c.yaml").write_text(json.dumps(CAMPAIGN))
    (tmp_path / "bad.yaml").write_text(json.dumps(CAMPAIGN | {"image": "stok"}, indent=0))
    wrong = schedule("add", "bad.yaml", "--cron=@daily")
    assert (wrong.returncode, "bad.yaml, line 9, image: There is no" in wrong.stderr) == (2, True)
    watches = ["--watch=size:+10%", "--watch=rate[at=a:b]"]
    added = schedule("add", "c.yaml", "--cron=30 2 1 1 *", "--zone=Asia/Tokyo", *watches)
    assert added.stdout.count("-01-01 02:30 +0900") == 5, added.stderr
    assert lab.get("/schedules/1")["rules"]["watch"] == [
        {"figure": "size", "worse": "higher", "tolerance_pct": 10},
        {"figure": "rate[at=a:b]", "worse": "either", "tolerance_pct": 5},
    ]
    assert "nightly" in schedule("list").stdout
    assert schedule("remove", "1").returncode == 0
    assert lab.get("/schedules") == []

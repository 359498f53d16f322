# SPDX-License-Identifier: Apache-2.0
import hashlib
import io
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from sqlalchemy import DateTime, MetaData, create_engine, select

from boardyard.main import main
from boardyard_schemas.traces import Channel, TraceHeader, TraceWriter


class Work:
    """Fills a lab as its users would, and looks at its store from outside."""

    def __init__(self, lab):
        self.lab = lab
        self.home = lab.settings.home

    def trace(self, watts, samples=2000):
        header = TraceHeader(
            origin="modelled",
            source="test",
            started_at=datetime.now(UTC) - timedelta(seconds=3),
            channels=[Channel(rail="a")],
            rate_hz=1000,
            sample_kind="mean",
        )
        with tempfile.TemporaryDirectory() as folder:
            with TraceWriter(path := Path(folder, "trace"), header) as writer:
                writer.append(0, [np.full(samples, float(watts))])
            return path.read_bytes()

    def start(self, name, samples=2000, **keys):
        """A campaign of one run that is under way, with a trace. Returns it and the assignment."""
        self.lab.report()  # or a slow test would find its host offline
        campaign, [run] = self.lab.launch(name=name, **keys)
        assignment = self.lab.claim(run)
        self.lab.append(assignment["boards"][0]["trace_stream"], 0, self.trace(run, samples))
        return campaign, assignment

    def end(self, campaign, assignment, state="passed", output=None):
        lab = self.lab
        files = [{"name": "out.bin", "sha256": lab.upload(output)}] if output else []
        metric = {"value": campaign, "unit": "J", "origin": "modelled"}
        lab.finish(assignment, state, files=files, metrics={"energy": metric})
        if state == "passed":
            lab.worker.put(f"/campaigns/{campaign}/summary", json={}).raise_for_status()
        streams = [assignment["boards"][0]["trace_stream"], *assignment["consoles"].values()]
        lab.until(lambda: lab.holder(assignment["boards"][0]["name"]) is None)
        lab.until(lambda: not any((self.home / "streams" / str(s)).exists() for s in streams))
        return campaign

    def campaign(self, name, state="passed", output=None, **keys):
        return self.end(*self.start(name, **keys), state, output)

    def reserve(self, board):
        """Returns the reservation's path, and what its process is told."""
        made = self.lab.admin.post(f"/boards/{board}/reservations", json={}).raise_for_status()
        lease = self.lab.until(lambda: self.lab.holder(board))["lease_id"]
        return f"/reservations/{made.json()['id']}", self.lab.claim_lease(lease)

    def artifacts(self, campaign):
        [run] = self.lab.get(f"/campaigns/{campaign}/runs")["items"]
        return {artifact["name"]: artifact for artifact in self.lab.attempt(run["id"])["artifacts"]}

    def imported(self, name, watts=1):
        table = f"time (s),power (W)\n0,{watts}\n1,2\n2,3\n".encode()
        request = {"blob": self.lab.upload(table), "name": name}
        return self.lab.admin.post("/imports", json=request).raise_for_status().json()["id"]

    def image(self, name, disk, by=None):
        image = {"name": name, "parts": {"disk": self.lab.upload(disk)}}
        return (by or self.lab.admin).post("/images", json=image).raise_for_status().json()["id"]

    def pin(self, **target):
        return self.lab.admin.post("/pins", json=target).raise_for_status().json()["id"]

    def preview(self, **rules):
        return self.lab.admin.post("/cleanup/preview", json=rules).raise_for_status().json()

    def apply(self, preview):
        order = {"preview_id": preview["id"]}
        return self.lab.admin.post("/cleanup", json=order).raise_for_status().json()

    def blobs(self):
        return {path.name: path.stat().st_size for path in self.home.glob("blobs/??/*")}

    def has(self, content):
        return hashlib.sha256(content).hexdigest() in self.blobs()

    @contextmanager
    def sql(self):
        engine = create_engine(self.lab.settings.database)
        with engine.begin() as connection:
            yield connection
        engine.dispose()

    def let_days_pass(self, days):
        """Makes everything that the lab has stored so much older."""
        with self.sql() as connection:
            (metadata := MetaData()).reflect(connection)
            names = ("campaigns", "attempts", "artifacts", "images", "audit_log")
            tables = [metadata.tables[name] for name in names]
            rows = [(table, connection.execute(select(table)).all()) for table in tables]
        with self.sql() as connection:
            for table, found in rows:
                times = [c.name for c in table.c if isinstance(c.type, DateTime)]
                for row in (row._mapping for row in found):
                    older = {t: row[t] - timedelta(days) for t in times if row[t]}
                    older.pop("expires_at", None)
                    if older:
                        connection.execute(table.update().filter_by(id=row["id"]).values(older))
        for path in self.home.glob("blobs/??/*"):
            os.utime(path, (0, max(min(path.stat().st_mtime, time.time()) - days * 86400, 0)))

    def command(self, *arguments, **options):
        token = self.lab.admin.headers["Authorization"].split()[1]
        return _boardyard(*arguments, url=self.lab.url, token=token, **options)


def _boardyard(*arguments, stdin=b"", **settings):
    """The command, in this process: most of a new one's time would go to imports."""
    env = {f"BOARDYARD_{name.upper()}": str(value) for name, value in settings.items() if value}
    streams = {"stdin": io.TextIOWrapper(io.BytesIO(stdin)), "stderr": io.StringIO()}
    streams["stdout"] = stdout = io.TextIOWrapper(io.BytesIO(), write_through=True)
    with (
        patch.dict(os.environ, env),
        patch.multiple(sys, argv=["boardyard", *map(str, arguments)], **streams),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    printed = stdout.buffer.getvalue(), streams["stderr"].getvalue()
    return subprocess.CompletedProcess(arguments, ending.value.code, *printed)


@pytest.fixture(scope="session")
def boardyard():
    return _boardyard


@pytest.fixture(scope="session")
def open_work(open_lab):
    @contextmanager
    def open_work(home, **settings):
        with open_lab(home, **settings) as lab:
            yield Work(lab)

    return open_work


@pytest.fixture
def work(lab):
    return Work(lab)

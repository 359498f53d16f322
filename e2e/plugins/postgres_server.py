# SPDX-License-Identifier: Apache-2.0
"""A real PostgreSQL on loopback. `--database=postgres` puts the backend's tests on it."""

import itertools
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psycopg
import pytest

from boardyard.supervision.ports import LOOPBACK, claim_ports
from boardyard_lab.debian import POSTGRES, provide

# Unlike SQLite's and unlike UTC, so that code which leans on either fails.
AWKWARD_LOCALE = ("--locale-provider=icu", "--icu-locale=en-US")
AWKWARD_ZONE = "<+0545>-05:45"


class PostgresServer:
    """A new cluster in `folder`, whose superuser signs in by password."""

    def __init__(self, folder, user, password, initdb_options):
        self.port, self.user, self.password = claim_ports(), user, password
        self.bin = provide(POSTGRES).bin
        self._folder = folder
        self._account = {}
        self._process = None
        self._numbers = itertools.count(1)
        if os.geteuid() == 0:
            self._hand_over_to(pwd.getpwnam("nobody"))
        (folder / "password").write_text(password)
        options = [f"--username={user}", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        options += ["--encoding=UTF8", "--locale=C.UTF-8", *initdb_options]
        assert self._spawn("initdb", *options).wait() == 0, self.log()

    def _hand_over_to(self, account):
        """PostgreSQL refuses to run as root, and no other account can read root's cache."""
        self.bin = shutil.copytree(self.bin.parent, self._folder / "tools", symlinks=True) / "bin"
        os.chown(self._folder, account.pw_uid, account.pw_gid)
        self._account = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}

    def _spawn(self, program, *options):
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(
                [self.bin / program, "-D", "data", *options],
                cwd=self._folder,
                env={"PATH": os.defpath},
                stdout=log,
                stderr=log,
                **self._account,
            )

    def start(self, *options):
        settings = {
            "listen_addresses": LOOPBACK,
            "port": self.port,
            "unix_socket_directories": "",
            "timezone": AWKWARD_ZONE,
            "fsync": "off",
            "jit": "off",
        }
        ours = [f"--{name}={value}" for name, value in settings.items()]
        self._process = self._spawn("postgres", *options, *ours)
        deadline = time.monotonic() + 60
        while subprocess.call([self.bin / "pg_isready", "--quiet", "--dbname", self.url()]):
            assert self._process.poll() is None, self.log()
            assert time.monotonic() < deadline, self.log()
            time.sleep(0.05)

    def stop(self):
        """Drops every connection with no goodbye, as a crash would. `start` recovers the data."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    def url(self, database="postgres"):
        """For BOARDYARD_DATABASE_URL, psycopg and the programs in `bin` alike."""
        return f"postgresql://{self.user}:{self.password}@{LOOPBACK}:{self.port}/{database}"

    def new_database(self, name=None):
        """Returns the URL of an empty database."""
        name = name or f"test_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return self.url(name)

    def log(self):
        return (self._folder / "log").read_text()


@contextmanager
def postgres_cluster(user="boardyard", password=None, initdb_options=AWKWARD_LOCALE):
    """Yields a server that has yet to be started."""
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="boardyard-postgres-") as folder:
        server = PostgresServer(
            Path(folder), user, password or secrets.token_hex(12), initdb_options
        )
        try:
            yield server
        finally:
            server.stop()


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=("sqlite", "postgres"),
        default="sqlite",
        help="the database of each lab that the backend's tests open",
    )


@pytest.fixture(scope="session")
def postgres():
    """A running server. A test that stops it must start it again."""
    with postgres_cluster() as server:
        server.start()
        yield server


@pytest.fixture(scope="session")
def database_url_for(request):
    """Gives each data folder a database of its own, of the kind that `--database` names."""
    if request.config.getoption("database") == "sqlite":
        return lambda home: f"sqlite:///{home}/boardyard.sqlite"
    server = request.getfixturevalue("postgres")
    return cache(lambda home: server.new_database())

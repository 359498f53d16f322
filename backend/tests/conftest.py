# SPDX-License-Identifier: Apache-2.0
"""A real API server and Redis. The tests themselves play the agent and the worker."""

import hashlib
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from websockets.sync.client import connect

from boardyard.supervision.ports import claim_ports, is_listening
from boardyard_backend.app import create_app
from boardyard_backend.settings import Settings
from boardyard_workers.experiments.shell import Shell

ADMIN_TOKEN = "admin-token-for-the-tests"
WORKER_TOKEN = "worker-token-for-the-tests"
PASSWORD = "a password for the tests"


@pytest.fixture(scope="session")
def serve_part(tmp_path_factory, until):
    home = tmp_path_factory.mktemp("servers")

    @contextmanager
    def serve(part, port):
        command = [sys.executable, "-m", "boardyard", "serve", part, f"--port={port}"]
        env = {**os.environ, "BOARDYARD_HOME": str(home), "BOARDYARD_REDIS_PASSWORD": "secret"}
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
            try:
                until(lambda: is_listening(port), seconds=200)
                yield
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="session")
def broker_url(serve_part):
    port = claim_ports()
    with serve_part("redis", port):
        yield f"redis://:secret@127.0.0.1:{port}"


class Lab:
    """One backend, with two boards on host h1 and an image named stock."""

    def __init__(self, stack, until, settings):
        self._stack = stack
        self.until = until
        self.settings = settings
        port = claim_ports()
        self.url = f"http://127.0.0.1:{port}"
        self.app = create_app(settings)
        config = uvicorn.Config(self.app, port=port, log_config=None)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        until(lambda: server.started)
        self.admin = stack.enter_context(self.client(ADMIN_TOKEN))
        self.worker = stack.enter_context(self.client(WORKER_TOKEN))
        self.agent = stack.enter_context(self.socket("/hosts/h1/agent", WORKER_TOKEN))
        self.boards = {"b1": {}, "b2": {}}
        self._register()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=f"{self.url}/api", headers=headers, timeout=30)

    def socket(self, path, token=ADMIN_TOKEN, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        options.setdefault("additional_headers", headers)
        return connect(f"ws{self.url[4:]}/api{path}", max_queue=None, **options)

    def browser(self):
        """A client with no token, which keeps cookies and is closed with the lab."""
        return self._stack.enter_context(self.client())

    def invite(self, name, role="member"):
        """Returns the invitation's secret."""
        invitation = self.admin.post("/users", json={"name": name, "role": role})
        return invitation.raise_for_status().json()["path"].partition("#")[2]

    def person(self, name, role="member", password=PASSWORD):
        """A browser that is signed in to a new account."""
        browser = self.browser()
        acceptance = {"secret": self.invite(name, role), "password": password}
        browser.post("/invitations/accept", json=acceptance).raise_for_status()
        return browser

    def socket_as(self, client, path, **options):
        """A WebSocket with the client's token or cookies."""
        request = client.build_request("GET", path)
        proof = {k: v for k, v in request.headers.items() if k in ("authorization", "cookie")}
        return self.socket(path, additional_headers=proof, **options)

    def read_all(self, socket, seconds=10):
        """Raises ConnectionClosed, or TimeoutError once the socket has gone quiet."""
        while True:
            socket.recv(timeout=seconds)

    def _register(self):
        shell = Shell.describe("shell").model_dump()
        pair = {**shell, "name": "pair", "roles": {"client": {}, "server": {}}}
        catalog = {
            "experiments": [shell, pair, {**shell, "name": "boardless", "roles": {}}],
            "templates": [],
        }
        self.worker.put("/hosts/h1/catalog", json=catalog).raise_for_status()
        image = {"name": "stock", "parts": {"disk": self.upload(b"a disk")}}
        self.admin.post("/images", json=image).raise_for_status()
        self.report()
        self.until(lambda: "offline" not in self.board_states().values() and self.board_states())

    def upload(self, content):
        blob = self.admin.post("/blobs", content=content).raise_for_status().json()
        assert blob["sha256"] == hashlib.sha256(content).hexdigest()
        return blob["sha256"]

    def report(self, settled=()):
        usual = {"kind": "virt", "tags": {}, "virtual": True, "power_origin": "modelled"}
        boards = [
            {"name": name, **usual, "fault": None, "locked_by": None, **facts}
            for name, facts in self.boards.items()
        ]
        self.agent.send(json.dumps({"boards": boards, "settled": list(settled)}))

    def get(self, path, **query):
        return self.admin.get(path, params=query).raise_for_status().json()

    def board_states(self):
        return {board["name"]: board["state"] for board in self.get("/boards")}

    def submit(self, **keys):
        spec = {"name": "test", "experiment": "shell", "params": {"commands": ["true"]}, **keys}
        return self.admin.post("/campaigns", json=spec)

    def launch(self, **keys):
        """Returns the campaign's id and its runs' ids."""
        campaign = self.submit(**keys).raise_for_status().json()["id"]
        return campaign, [run["id"] for run in self.get(f"/campaigns/{campaign}/runs")["items"]]

    def attempt(self, run, number=1):
        attempts = self.until(lambda: self.get(f"/runs/{run}")["attempts"][number - 1 :])
        return attempts[0]

    def lease_of(self, run, number=1):
        return self.attempt(run, number)["lease_id"]

    def claim_lease(self, lease):
        """The task, with the rest of the grant beside its own keys."""
        claim = {"claimant": "a-process", "software": {}}
        grant = self.tell(lease, "claim", **claim)
        return grant["task"] | grant

    def claim(self, run, number=1):
        return self.claim_lease(self.lease_of(run, number))

    def tell(self, lease, what, **body):
        answer = self.worker.post(f"/leases/{lease}/{what}", json=body).raise_for_status()
        return answer.json() if answer.content else None

    def finish(self, assignment, state="passed", *, settle=True, keep_lease=False, **outcome):
        path = f"/attempts/{assignment['attempt_id']}/finish"
        self.worker.post(path, json={"state": state, **outcome}).raise_for_status()
        if not keep_lease:
            self.give_up(assignment["lease_id"], settle=settle)

    def give_up(self, lease, *, settle=True):
        self.tell(lease, "end")
        if settle:
            self.report(settled=[lease])

    def holder(self, board):
        return self.get(f"/boards/{board}")["holder"]

    def append(self, stream, offset, data):
        headers = {"Content-Type": "application/octet-stream"}
        sent = self.worker.patch(
            f"/streams/{stream}?offset={offset}", content=data, headers=headers
        )
        return sent.raise_for_status().json()["size"]

    def let_the_scheduler_run(self):
        time.sleep(1.2)


@pytest.fixture(scope="session")
def open_lab(broker_url, database_url_for, until):
    @contextmanager
    def open_lab(home, **settings):
        tokens = {"admin_token": ADMIN_TOKEN, "worker_token": WORKER_TOKEN}
        settings.setdefault("database_url", database_url_for(home))
        with ExitStack() as stack:
            yield Lab(stack, until, Settings(home=home, broker_url=broker_url, **tokens | settings))

    return open_lab


@pytest.fixture
def lab(open_lab, tmp_path):
    with open_lab(tmp_path) as lab:
        yield lab

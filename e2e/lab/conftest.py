# SPDX-License-Identifier: Apache-2.0
"""Whole labs, started and used through the `boardyard` command as a person would."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from e2e.harness.processes import processes_of

BIN = Path(sys.executable).parent
OUTSIDE_PACKAGE = Path(__file__).with_name("outside_package")


class Home:
    """A data folder, and the commands that use it."""

    def __init__(self, folder, until):
        self.folder = folder
        self.until = until
        self.env = {
            **os.environ,
            "BOARDYARD_HOME": str(folder / "data folder"),
            "PYTHONPATH": str(OUTSIDE_PACKAGE),
        }
        self.data = Path(self.env["BOARDYARD_HOME"])

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [BIN / "boardyard", *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, **pipes)

    def command(self, *arguments):
        with self.start(*arguments) as process:
            stdout, stderr = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def write_campaign(self, *commands, **keys):
        spec = {"name": "test", "experiment": "shell", "params": {"commands": commands}, **keys}
        (self.folder / "campaign.yaml").write_text(json.dumps(spec))
        return "campaign.yaml"

    def run(self, *commands, **keys):
        done = self.command("run", self.write_campaign(*commands, **keys), "--json")
        assert done.stdout, done.stderr
        results = json.loads(done.stdout)
        assert done.returncode == (0 if results["state"] == "passed" else 1)
        return results

    def processes(self):
        """Every process that a command on this folder started, by id, with its command line."""
        return {process.pid: process.command for process in processes_of(self.data)}

    @contextmanager
    def up(self):
        with self.start("up") as process:
            try:
                links = (line.strip() for line in process.stdout if "http://" in line)
                link = next(links, None) or pytest.fail(process.stderr.read())
                yield RunningLab(self, process, link)
            finally:
                process.send_signal(signal.SIGINT)
                process.communicate()


class RunningLab:
    def __init__(self, home, process, link):
        self.home, self.process, self.link, self.until = home, process, link, home.until

    @property
    def record(self):
        return json.loads((self.home.data / "lab.json").read_text())

    def request(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.record['token']}"}
        url = f"{self.record['url']}/api{path}"
        return httpx.request(method, url, headers=headers, timeout=30, **options).raise_for_status()

    def get(self, path):
        return self.request("GET", path).json()

    def attempts(self, run):
        return self.get(f"/runs/{run['id']}")["attempts"]

    def artifact(self, run, name):
        [found] = [a for a in self.attempts(run)[-1]["artifacts"] if a["name"] == name]
        return self.request("GET", f"/artifacts/{found['id']}")

    def log(self, run):
        return [json.loads(line) for line in self.artifact(run, "log.jsonl").text.splitlines()]

    def holder_at(self, step):
        """Waits for a board to reach a step, and returns the board."""

        def probe():
            boards = [board for board in self.get("/boards") if board["holder"]]
            return [board for board in boards if step in (board["holder"]["step"] or "")]

        return self.until(probe, 120)[0]

    def labgrid(self, *arguments):
        command = [BIN / "labgrid-client", "-x", self.record["coordinator"], *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def emulators(self):
        return [pid for pid, line in self.home.processes().items() if "qemu-system" in line]

    def assert_boards_off_and_free(self):
        self.until(lambda: {board["state"] for board in self.get("/boards")} == {"idle"}, 60)
        assert self.emulators() == []
        assert "boardyard" not in self.labgrid("who")


@pytest.fixture
def home(tmp_path, until):
    return Home(tmp_path, until)


@pytest.fixture(scope="module")
def module_home(tmp_path_factory, until):
    return Home(tmp_path_factory.mktemp("lab"), until)


@pytest.fixture(scope="module")
def lab(module_home):
    with module_home.up() as lab:
        yield lab

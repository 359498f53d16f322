# SPDX-License-Identifier: Apache-2.0
"""A lab whose boards belong to someone else's labgrid. QEMU stands in for the hardware."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from boardyard.supervision.ports import claim_ports, is_listening

BENCH = """
boards:
  - {name: left, kind: virt, virtual: {}, meter: {type: virtual}}
  - {name: right, kind: virt, virtual: {}}
"""
INVENTORY = """
boards:
  - name: by-place
    kind: placed
    place: left
    coordinator: {coordinator}
    emulated: true
    flashing: {{method: uboot-tftp, tftp_dir: {boards}/left/tftp}}
    meter: {{type: virtual, stall_limit_ms: 60000}}
  - name: by-file
    kind: filed
    environment: env.yaml
    emulated: true
    states: {{shell: linux}}
    flashing: {{method: strategy, state: written, image: disk}}
  - {{name: unplugged, kind: lost, place: gone, coordinator: "{coordinator}",
     flashing: {{method: sd-mux}}}}
"""
ENVIRONMENT = r"""
targets:
  main:
    resources:
      RemotePlace: {{name: right}}
      TFTPProvider: {{internal: {boards}/right/tftp/, external: ''}}
    drivers:
      NetworkPowerDriver: {{}}
      SerialDriver: {{timeout: 10.0}}
      TFTPProviderDriver: {{}}
      UBootDriver: {{prompt: '\n=> ', bootstring: Starting kernel}}
      ShellDriver: {{prompt: '.*?# ', login_prompt: 'login: ', username: root, login_timeout: 200}}
      OwnStrategy: {{}}
options: {{coordinator_address: '{coordinator}'}}
imports: [{strategy}]
"""


class Bench:
    """A coordinator, an exporter and two boards, with places made by labgrid's own client."""

    def __init__(self, folder, stack, until):
        coordinator, first = claim_ports(), claim_ports(count=5)
        self.address, self.state = f"127.0.0.1:{coordinator}", folder / "host"
        (folder / "bench.yaml").write_text(BENCH)
        settings = {"HOME": folder, "HOST": "bench", "INVENTORY": folder / "bench.yaml"}
        env = os.environ | {f"BOARDYARD_{key}": str(value) for key, value in settings.items()}
        env["BOARDYARD_COORDINATOR"] = self.address

        def serve(*arguments):
            command = [sys.executable, "-m", "boardyard", "serve", *arguments]
            stack.callback(stack.enter_context(subprocess.Popen(command, env=env)).kill)

        serve("coordinator", f"--port={coordinator}")
        serve("boards", f"--port={first}")
        until(lambda: is_listening(coordinator) and is_listening(first), 120)
        serve("exporter", f"--boards-port={first}")
        for place in ("left", "right"):
            self.client("-p", place, "create")
            self.client("-p", place, "add-match", f"*/{place}/*")
        until(lambda: "right/NetworkService" in self.client("resources"))

    def client(self, *arguments):
        command = [Path(sys.executable).with_name("labgrid-client"), "-x", self.address, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def places(self):
        lines = self.client("-v", "places").splitlines()
        return [line for line in lines if "changed:" not in line]

    def power(self):
        entries = map(json.loads, (self.state / "power.jsonl").read_text().splitlines())
        return {entry["board"]: entry["power"] for entry in entries}


@pytest.fixture
def bench(tmp_path_factory, until):
    with ExitStack() as stack:
        yield Bench(tmp_path_factory.mktemp("bench"), stack, until)


def test_boards_at_a_foreign_place_and_in_an_environment_file_are_checked_and_run(home, bench):
    facts = {"coordinator": bench.address, "boards": bench.state / "boards"}
    strategy = Path(__file__).with_name("own_strategy.py")
    (home.folder / "boards.yaml").write_text(INVENTORY.format(**facts))
    (home.folder / "env.yaml").write_text(ENVIRONMENT.format(strategy=strategy, **facts))
    home.env["BOARDYARD_INVENTORY"] = str(home.folder / "boards.yaml")
    before = bench.places()

    with home.up() as lab:
        checked = home.command("boards", "check", "by-place", "--image", "stock", "--flash")
        assert checked.returncode == 0, checked.stdout + checked.stderr
        assert [line.split()[0] for line in checked.stdout.splitlines()] == ["ok"] * 12

        command = "boardyard metric answer 42 count"
        [run] = home.run(command, board={"kind": "placed"})["runs"]
        assert (run["state"], run["metrics"]["answer"]["origin"]) == ("passed", "emulated")
        assert "already holds" in json.dumps(lab.attempts(run))

        campaign = home.write_campaign(command, board={"kind": "filed"})
        with home.start("run", campaign, "--json") as running:
            lease = lab.holder_at("Flash")["holder"]["lease_id"]
            home.until(lambda: bench.power().get("right") == "on")
            os.kill(int((home.data / f"host/spool/{lease}/holder").read_text()), signal.SIGKILL)
            [run] = json.loads(running.communicate()[0])["runs"]
        assert [attempt["state"] for attempt in lab.attempts(run)] == ["error", "passed"], (
            lab.attempts(run)[-1]["message"]
        )
        assert (run["board"], run["metrics"]["answer"]["origin"]) == ("by-file", "emulated")

        boards = {board["name"]: board for board in lab.get("/boards")}
        assert "has no place gone" in boards["unplugged"]["reason"]
        assert lab.labgrid("places") == ""
    assert bench.power() == {"left": "off", "right": "off"}
    assert bench.places() == before

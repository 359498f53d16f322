# SPDX-License-Identifier: Apache-2.0
"""A whole lab whose board is metered by the real sigrok-cli."""

import json
import os
import signal

import httpx
import pytest

# The demo device's A0 is a square wave of ±10 V: here, 0.4 A and 0.6 A in turn, at 5 V.
INVENTORY = """
boards:
  - name: bench
    kind: virt
    virtual: {}
    meter:
      type: sigrok
      driver: demo
      rate_hz: 10000
      latency_ms: 50
      rails:
        board: {current: {input: A0, shunt_ohms: 100, offset: 0.5}, supply_v: 5}
"""
COMMANDS = [
    "boardyard phase idle sleep 1.5",
    "boardyard phase --operations 30 work sleep 1.5",
    r"printf 'begin blink\nend blink\n' >$BOARDYARD_REPORT",
]


def test_a_run_is_metered_and_is_tried_again_when_its_meter_dies(home):
    (home.folder / "boards.yaml").write_text(INVENTORY)
    home.env["BOARDYARD_INVENTORY"] = str(home.folder / "boards.yaml")

    def meters():
        return [pid for pid, line in home.processes().items() if "--continuous" in line]

    campaign = home.write_campaign(*COMMANDS, idle_phase="idle")
    with home.up() as lab, home.start("run", campaign, "--json") as command:
        lab.holder_at("Flash")
        os.kill(*meters(), signal.SIGKILL)
        [run] = json.loads(command.communicate()[0])["runs"]
        assert meters() == []
        died, passed = lab.attempts(run)
        assert (died["state"], passed["state"]) == ("error", "passed")
        assert "sigrok-cli ended with status -9" in died["message"]

        metrics = {name: metric["value"] for name, metric in run["metrics"].items()}
        assert run["metrics"]["work_energy_j"]["origin"] == "modelled"
        assert metrics["work_power_peak_w"] == pytest.approx(3)
        energy_j = 2.5 * metrics["work_duration_s"]
        assert metrics["work_energy_j"] == pytest.approx(energy_j, rel=1e-3)
        assert metrics["work_energy_per_op_j"] == pytest.approx(energy_j / 30, rel=1e-3)
        assert metrics["work_power_net_w"] == pytest.approx(0, abs=1e-3)
        assert [name for name in metrics if name.startswith("blink")] == ["blink_duration_s"]
        assert any("'blink' gets no energy" in line["text"] for line in lab.log(run))

        query = {"db": "boardyard", "q": "SELECT median(watts) FROM power WHERE origin='modelled'"}
        answer = httpx.get(f"{lab.record['influx_url']}/query", params=query).json()
        assert answer["results"][0]["series"][0]["values"][0][1] == pytest.approx(2.5)

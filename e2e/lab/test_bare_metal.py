# SPDX-License-Identifier: Apache-2.0
import pytest


def runs_of(lab, params):
    spec = {"name": "test", "experiment": "bare", "params": params, "reboot": "needed"}
    campaign = lab.request("POST", "/campaigns", json=spec).json()["id"]

    def ended():
        runs = lab.get(f"/campaigns/{campaign}/runs")["items"]
        return all(run["state"] not in ("queued", "running") for run in runs) and runs

    return [lab.get(f"/runs/{run['id']}") for run in lab.until(ended, 240)]


def test_a_run_leaves_linux_and_comes_back_with_its_trace_whole(lab):
    (run,) = runs_of(lab, {"text": "one\r\ntwo\nexit 3\n", "then": "test ! -e note"})
    assert run["state"] in ("passed", "invalid"), run["attempts"][-1]["message"]
    assert "It said 'one\\ntwo\\n'" in [line["text"] for line in lab.log(run)]
    assert lab.artifact(run, "note").text == "kept\n"
    if run["state"] == "passed":
        assert run["metrics"]["status"]["value"] == 3
        assert run["metrics"]["before_energy_j"]["value"] < run["metrics"]["bare_energy_j"]["value"]


@pytest.mark.parametrize(
    ("params", "told"),
    [
        ({"text": "so far\n!"}, "crashed into U-Boot"),
        ({"text": "exit 0\n", "then": "boardyard phase after true"}, "has restarted the clock"),
    ],
)
def test_what_goes_wrong_there_is_the_experiments_fault(lab, params, told):
    (run,) = runs_of(lab, params)
    assert run["state"] == "failed"
    assert told in run["attempts"][-1]["message"]

# SPDX-License-Identifier: Apache-2.0
"""The psbox campaign's own bounds, on a few of its cells, with balloons and without."""

import json

import pytest
import yaml
from e2e.lab.conftest import Home

from boardyard_lab.shipped import shipped_dir

BOUNDS = ("psbox_energy_spread_pct", "psbox_net_energy_spread_pct")


@pytest.mark.timeout(600)
@pytest.mark.parametrize("balloons", [True, False])
def test_insulation_holds_only_with_balloons(tmp_path, until, balloons):
    spec = yaml.safe_load((shipped_dir("campaigns") / "psbox.yaml").read_text())
    spec |= {
        "params": {"balloons": balloons},
        "cases": [
            {"app": "gzip", "rival": ["none", "xz"]},
            {"app": "upload", "rival": ["none", "nc"]},
        ],
        "repeats": 3 if balloons else 1,
        "expect": {name: spec["expect"][name] for name in BOUNDS},
    }
    (tmp_path / "few.yaml").write_text(json.dumps(spec))
    home = Home(tmp_path, until)
    done = home.command("run", "few.yaml", "--json")
    assert done.stdout, done.stderr
    results = json.loads(done.stdout)

    assert {run["state"] for run in results["runs"]} == {"passed"}
    held = [results["summary"][name]["value"] <= spec["expect"][name]["max"] for name in BOUNDS]
    assert held == [balloons, balloons], results["summary"]
    assert done.returncode == (0 if balloons else 1)

    # Though this campaign leaves `study` and `accounting` at their defaults.
    drawn = home.command("export", "psbox", "--out", "figures")
    assert drawn.returncode == 0, drawn.stderr
    assert {"gzip-energy.pdf", "upload-psbox.pdf"} <= {
        path.name for path in tmp_path.rglob("*.pdf")
    }

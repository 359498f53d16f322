# SPDX-License-Identifier: Apache-2.0
import csv
import io

import pytest


def figure(value, unit="W"):
    return {"value": value, "unit": unit, "origin": "modelled"}


def conclude(lab, figures, **keys):
    campaign, [run] = lab.launch(**keys)
    lab.finish(lab.claim(run))
    assert lab.get(f"/campaigns/{campaign}")["state"] == "summarizing"
    report = {"summary": {"figures": figures}}
    lab.worker.put(f"/campaigns/{campaign}/summary", json=report).raise_for_status()
    return lab.get(f"/campaigns/{campaign}")


def test_expect_bounds_decide_the_campaigns_state(lab):
    figures = {"a": figure(1), "b": figure(2), "c[n=1]": figure(3), "c[n=2]": figure(9)}
    figures["t"] = figure(5, "s")
    cases = [
        ({"a": {"min": 1, "max": 1}}, [True, True]),
        ({"a": {"max": 0.99}}, [False]),
        ({"b": {"above": "a"}, "a": {"below": "b"}}, [True, True]),
        ({"a": {"above": "a"}}, [False]),
        ({"t": {"above": "a"}}, [False]),
        ({"c": {"max": 5}}, [True, False]),
        ({"c[n=1]": {"max": 5}}, [True]),
        ({"absent": {"min": 0}}, [False]),
        ({"a": {"above": "absent"}}, [False]),
    ]
    for expect, holds in cases:
        campaign = conclude(lab, figures, expect=expect)
        assert [verdict["holds"] for verdict in campaign["verdicts"]] == holds, expect
        assert campaign["state"] == ("passed" if all(holds) else "failed")


def test_what_cannot_run_is_refused_with_its_field(lab):
    unknown_file = f"sha256:{'0' * 64}/tool"
    cases = [
        ({"experiment": "shel"}, ["experiment"], "Did you mean 'shell'?"),
        ({"image": "stok"}, ["image"], "Did you mean 'stock'?"),
        ({"board": {"kind": "rpi3"}}, ["board"], "b1 (virt), b2 (virt)"),
        ({"board": {"tags": {"gpu": "v3d"}}}, ["board"], "Change the kind"),
        ({"experiment": "pair", "board": {}}, ["board"], "client, server"),
        (
            {"params": {"commands": ["a"], "files": [unknown_file]}},
            ["params", "files", 0],
            "Upload",
        ),
        ({"repeats": 1000, "matrix": {"env.A": list(range(101))}}, ["matrix"], "Split"),
        ({"repeats": 0}, ["repeats"], "Correct"),
    ]
    for keys, path, fix in cases:
        response = lab.submit(**keys)
        assert response.status_code == 422
        [problem] = response.json()["problems"]
        assert problem["path"] == path
        assert fix in problem["fix"]
    assert lab.get("/campaigns")["total"] == 0


def test_a_parsed_file_gets_lines_for_the_labs_own_objections(lab):
    text = "name: x\nexperiment: shell\nparams: {commands: [ls]}\nimage: nope\n"
    [problem] = lab.admin.post("/campaigns/parse", json={"text": text}).json()["problems"]
    assert (problem["line"], problem["path"]) == (4, ["image"])


def test_a_campaign_keeps_the_image_it_was_launched_with(lab):
    [old] = lab.get("/images")
    _, [run] = lab.launch()
    new = {"name": "stock", "parts": {"disk": lab.upload(b"a newer disk")}}
    new_id = lab.admin.post("/images", json=new).json()["id"]
    _, [later] = lab.launch()
    assert lab.claim(run)["boards"][0]["image"]["id"] == old["id"] != new_id
    assert lab.claim(later)["boards"][0]["image"]["id"] == new_id
    assert lab.submit(image=old["id"][:12]).status_code == 201


@pytest.mark.parametrize("text", ["=cmd()", "+1", "-1+1", "@SUM(A1)", ' =a,"b"\nc'])
def test_csv_keeps_full_precision_and_text_as_text(lab, text):
    campaign, [run, queued] = lab.launch(matrix={"env.A": [text, -1]}, board={"name": "b1"})
    lab.finish(lab.claim(run), metrics={text: figure(-0.1 - 0.2)}, settle=False)
    rows = list(csv.DictReader(io.StringIO(lab.admin.get(f"/campaigns/{campaign}/runs.csv").text)))
    assert [row["param.env.A"] for row in rows] == [f"'{text}", "-1"]
    assert (rows[0]["metric"], rows[0]["origin"]) == (f"'{text}", "modelled")
    assert float(rows[0]["value"]) == -0.1 - 0.2
    assert (rows[1]["run"], rows[1]["state"], rows[1]["value"]) == (str(queued), "queued", "")


def test_a_virtual_pi_gets_an_image_that_it_can_boot(lab):
    lab.boards["pi"] = {"kind": "rpi3", "power_origin": None}
    lab.report()
    lab.until(lambda: lab.board_states().get("pi") == "idle")
    image = {"name": "lab-virtual-pi", "parts": {"disk": lab.upload(b"another disk")}}
    lab.admin.post("/images", json=image).raise_for_status()

    [problem] = lab.submit(board={"name": "pi"}, image="stock").json()["problems"]
    assert (problem["path"], "lab-virtual-pi" in problem["fix"]) == (["image"], True)
    _, [run] = lab.launch(board={"kind": "rpi3"})
    [board] = lab.claim(run)["boards"]
    assert (board["name"], board["image"]["name"]) == ("pi", "lab-virtual-pi")

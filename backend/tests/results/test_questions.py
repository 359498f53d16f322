# SPDX-License-Identifier: Apache-2.0
import json

import numpy as np
import pytest


def test_answers_follow_a_campaign_from_queued_through_failed_to_rerun(lab, study):
    campaign, _ = lab.launch(name="live", matrix={"env.LEVEL": [2, 1]}, repeats=2, commit="abc")
    assert study.values([campaign]) == [None, None]
    study.carry_out(campaign, fail=[2])
    assert study.values([campaign]) == [pytest.approx(1.15), None]
    assert "Runs left out: 2 failed." in study.ask([campaign])["notes"]
    study.post(f"/campaigns/{campaign}/rerun", {})
    study.carry_out(campaign)
    assert study.values([campaign]) == pytest.approx([1.15, 2.15])

    runs = study.runs(campaign)
    asked = {"source": {"campaigns": [campaign]}, "runs": [runs[0]["id"]]}
    data = study.post("/results/runs", asked)
    [record], [image] = data["runs"], data["images"]
    assert record["metrics"] == {"t": [2.1, "s", "emulated"]}
    assert record["factors"] == {
        "commands": ["true"],
        "env.LEVEL": 2,
        "repeat": 1,
        "run": runs[0]["id"],
        "campaign": "live",
        "campaign_id": campaign,
        "experiment": "shell",
        "commit": "abc",
        "board": runs[0]["board"],
        "board_kind": "virt",
        "host": "h1",
        "image": "stock",
        "image_id": image["id"],
    }


def test_several_campaigns_are_surveyed_and_compared_and_a_viewer_may_ask(lab, study):
    both = [study.sweep("before", [1, 4]), study.sweep("after", [2, 4])]
    viewer, entries = lab.person("reader", "viewer"), lab.get("/audit")["total"]
    survey = study.post("/results/survey", {"campaigns": both}, viewer)
    factors = {factor["name"]: factor["values"] for factor in survey["factors"]}
    assert (factors["env.LEVEL"], factors["campaign"]) == ([1, 2, 4], ["before", "after"])
    assert [(m["name"], m["units"], m["runs"]) for m in survey["metrics"]] == [("t", ["s"], 8)]
    baseline = {"where": {"campaign": "before"}}
    found = study.ask(both, viewer, **survey["suggested"] | {"baseline": baseline})
    assert [[cell["change"]["state"] for cell in row] for row in found["pivot"]["cells"]] == [
        ["baseline", "missing"],
        ["missing", "missing"],
        ["baseline", "ok"],
    ]
    assert lab.get("/audit")["total"] == entries


def test_a_shared_boot_reaches_the_statistics(lab, study):
    campaign, runs = lab.launch(name="boots", repeats=3)
    for run, boot, value in zip(runs, (1, 1, 2), (1, 3, 10), strict=True):
        facts = {"position": 1, "flashed": True, "started_at": "2026-01-01T00:00:00Z", "took_s": 1}
        metric = {"value": value, "unit": "s", "origin": "emulated"}
        lab.finish(lab.claim(run), metrics={"t": metric}, boot={"id": boot, **facts})
    [[cell]] = study.ask([campaign], rows=[])["pivot"]["cells"]
    assert (cell["estimate"]["value"], cell["boots"], cell["runs"]) == (6, 2, runs)


def test_excluding_takes_a_reason_and_the_owner_and_can_be_undone(lab, study):
    campaign = study.sweep(fail=[2])
    passed, failed, *_ = (f"/runs/{run['id']}" for run in study.runs(campaign))
    other = lab.person("colleague")
    assert lab.admin.put(f"{passed}/exclusion", json={"reason": " "}).status_code == 422
    assert other.put(f"{passed}/exclusion", json={"reason": "odd"}).status_code == 403
    assert lab.admin.put(f"{failed}/exclusion", json={"reason": "odd"}).status_code == 409
    for reason in ("odd", "=fan stopped"):
        lab.admin.put(f"{passed}/exclusion", json={"reason": reason}).raise_for_status()
    assert study.values([campaign]) == [1.2, None]
    [listed] = study.ask([campaign])["exclusions"]
    assert (listed["reason"], listed["by"]) == ("=fan stopped", "admin")
    assert lab.get(passed)["exclusion"] == listed
    assert other.delete(f"{passed}/exclusion").status_code == 403
    lab.admin.delete(f"{passed}/exclusion").raise_for_status()
    assert study.values([campaign]) == [pytest.approx(1.15), None]


def test_a_cdf_is_of_the_samples_and_an_overlay_is_lined_up_on_its_marker(lab, study):
    campaign = study.sweep()
    curves = study.ask([campaign], kind="cdf")["chart"]["curves"]
    assert curves[1]["x"] == pytest.approx([1.1, 1.2, 3.1, 3.2])

    overlay = {"kind": "trace", "metrics": [], "marker": "go", "span_s": [-0.5, 0.5]}
    assert study.values([campaign], **overlay) == pytest.approx([5.5, 10.5])
    for level, curve in enumerate(study.ask([campaign], **overlay)["chart"]["curves"], 1):
        assert (curve["x"][0], curve["x"][-1]) == pytest.approx((-0.5, 0.5), abs=0.005)
        assert np.interp([-0.01, 0.01], curve["x"], curve["y"]) == pytest.approx([1, 10 * level])
    assert study.values([campaign], **overlay | {"span_s": [1e300, 2e300]}) == [None, None]
    question = study.question([campaign], **overlay | {"marker": "goo"})
    assert (
        "Did you mean 'go'?" in lab.admin.post("/results/answer", json=question).json()["message"]
    )


def test_what_json_can_spell_but_no_store_can_hold_is_refused(lab, study):
    campaign, headers = study.sweep(levels=[1], repeats=1), {"Content-Type": "application/json"}
    spec = lab.get(f"/campaigns/{campaign}")["spec"]
    for value in ("\ud800", {"\udc00": 1}, float("nan")):
        for path, body in [
            ("/results/answer", study.question([campaign], where={"env.LEVEL": [1, value]})),
            ("/campaigns", spec | {"matrix": {"env.LEVEL": [value]}}),
        ]:
            assert (
                lab.admin.post(path, content=json.dumps(body), headers=headers).status_code == 422
            )


@pytest.mark.parametrize(
    ("values", "change", "words"),
    [
        ([1.0], {"count": 2}, "count is not the blob's"),
        ([np.nan], {}, "not finite"),
        ([1.0], {"origin": "measured"}, "No metric of their name, unit and origin"),
        ([1.0], {"sha256": "0" * 64}, "not here"),
    ],
)
def test_samples_that_are_not_what_they_claim_are_refused(lab, values, change, words):
    lab.report()
    assignment = lab.claim(lab.launch()[1][0])
    kind = {"unit": "s", "origin": "emulated"}
    samples = {"name": "t", "count": 1, "sha256": lab.upload(np.array(values).tobytes()), **kind}
    outcome = {"state": "passed", "metrics": {"t": {"value": 1, **kind}}}
    path = f"/attempts/{assignment['attempt_id']}/finish"
    assert words in lab.worker.post(path, json=outcome | {"samples": [samples | change]}).text
    lab.finish(assignment)

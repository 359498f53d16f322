# SPDX-License-Identifier: Apache-2.0
import io
import zipfile

import pytest


def test_an_item_keeps_its_numbers_and_is_flagged_until_it_is_refreshed(lab, study):
    campaign = study.sweep("grows")
    report, item, frozen = study.report("paper", [campaign], where={"env.LEVEL": [1, 2]})
    assert study.news(report) is None

    study.post(f"/campaigns/{campaign}/extend", {"matrix": {"env.LEVEL": [1, 2, 3]}, "repeats": 2})
    study.carry_out(campaign)
    assert study.news(report) is None  # its filter leaves the new runs out
    study.post(f"/campaigns/{campaign}/extend", {"matrix": {"env.LEVEL": [1, 2, 3]}, "repeats": 3})
    study.carry_out(campaign)
    study.exclude(study.runs(campaign)[0]["id"])
    assert study.news(report) == {"runs": 2, "exclusions": 1, "campaigns": []}
    assert study.values(frozen) == pytest.approx([1.15, 2.15])

    renamed = {"name": "other", **study.question(frozen, kind="cdf")}
    assert lab.admin.put(item, json=renamed).json()["runs"] == 4
    assert study.ask(frozen, kind="cdf")["chart"]["curves"][0]["samples"] == 4
    assert study.news(report)["runs"] == 5

    assert study.post(f"{item}/refresh", {})["runs"] == 8
    assert study.values(frozen) == pytest.approx([1.25, 2.2, 3.2])
    assert study.news(report) is None


def test_a_later_campaign_of_the_name_is_news_but_a_trial_is_not(lab, study):
    first = study.sweep("nightly", [1], 1)
    report, item, frozen = study.report("nightly", [first])
    spec = lab.get(f"/campaigns/{first}")["spec"]
    study.carry_out(study.post("/campaigns?trial=true", spec)["id"])
    study.sweep("another", [1], 1)
    assert study.news(report) is None
    second = study.sweep("nightly", [5], 1)
    assert study.news(report)["campaigns"] == [{"id": second, "name": "nightly", "replaces": first}]
    assert study.post(f"{item}/refresh", {})["campaigns"] == [first]
    assert study.news(report) is None
    assert study.post(f"{item}/refresh", {"newer_campaigns": True})["campaigns"] == [second]
    assert (study.values(frozen), study.news(report)) == ([5.1], None)


def test_what_cannot_change_an_item_is_no_news_but_a_new_reason_is(lab, study):
    campaign = study.sweep("steady", [1], 2)
    drawn, spare = (run["id"] for run in study.runs(campaign))
    study.exclude(spare)
    table, *_ = study.report("table", [campaign], where={"env.LEVEL": [1]})
    overlay, *_ = study.report("overlay", [campaign], kind="trace", metrics=[])
    study.post(f"/campaigns/{campaign}/extend", {"matrix": {"env.LEVEL": [1]}, "repeats": 3})
    study.carry_out(campaign)
    assert study.news(overlay) is None
    study.exclude(drawn)
    assert study.news(overlay)["exclusions"] == 1
    study.exclude(spare, "Another reason.")
    study.sweep("steady", [7], 1)
    assert study.news(table) == {"runs": 1, "exclusions": 2, "campaigns": []}


def test_names_are_unique_and_only_the_owner_changes_a_report(lab, study):
    campaign = study.sweep("names", [1], 1)
    report, item, _ = study.report("mine", [campaign])
    again, other = {"name": "MAIN", **study.question([campaign])}, lab.person("other")
    assert lab.admin.post("/reports", json={"name": "mine"}).status_code == 409
    assert lab.admin.post("/reports", json={"name": "2027"}).status_code == 422
    assert lab.admin.post(f"{report}/items", json=again).status_code == 409
    wrong = {"name": "x", **study.question([campaign], rows=["nothing"])}
    assert lab.admin.put(item, json=wrong).status_code == 422
    theirs = f"/reports/{study.post('/reports', {'name': 'theirs'}, other)['id']}"
    assert other.delete(item.replace(report, theirs)).status_code == 404
    for method, path, body in [
        ("PATCH", report, {"name": "x"}),
        ("POST", f"{report}/items", again | {"name": "x"}),
        ("PUT", item, again),
        ("POST", f"{item}/refresh", {}),
        ("DELETE", item, None),
        ("DELETE", report, None),
    ]:
        assert other.request(method, path, json=body).status_code == 403
    assert [each["exhibit"]["rows"] for each in lab.get(report)["items"]] == [["env.LEVEL"]]


def test_clean_up_spares_a_reports_runs_until_the_report_goes(open_lab, study_in, tmp_path):
    with open_lab(tmp_path, upload_grace_s=0) as lab:
        study = study_in(lab)
        kept, other = study.sweep("kept", [1], 1), study.sweep("other", [2], 1)
        lab.until(lambda: set(lab.board_states().values()) == {"idle"})
        report, _, frozen = study.report("paper", [kept])
        overlay = {"kind": "trace", "metrics": []}

        def clean_up():
            preview = study.post("/cleanup/preview", {"quota_bytes": 1})
            study.post("/cleanup", {"preview_id": preview["id"]})
            return preview["kept_bytes"]

        assert clean_up()["report"] > 0
        assert study.values([kept, other], **overlay) == [pytest.approx(5.5), None]
        assert study.values(frozen) == [1.1]
        assert study.ask([other], kind="cdf")["chart"]["curves"][0]["samples"] == 2
        lab.admin.delete(report).raise_for_status()
        assert "report" not in clean_up()
        assert study.values([kept], **overlay) == [None]


def test_another_lab_imports_a_bundle_and_exports_the_same(
    lab, study, open_lab, study_in, tmp_path
):
    campaign = study.sweep("shared")
    study.exclude(study.runs(campaign)[0]["id"], "It ran hot.")
    report, _, frozen = study.report("Shared & co", [campaign])
    overlay = {"kind": "trace", "metrics": [], "marker": "go"}
    study.post(f"{report}/items", {"name": "power", **study.question([campaign], **overlay)})
    bundle = lab.admin.get(f"{report}/bundle.zip").raise_for_status().content
    assert lab.admin.get(f"{report}/bundle.zip").content == bundle
    assert b"It ran hot." in zipfile.ZipFile(io.BytesIO(bundle)).read("tables/main.tex")
    ours = study.ask(frozen)

    with open_lab(tmp_path) as far:
        there, blob = study_in(far), {"sha256": far.upload(bundle)}
        imported = there.post("/reports/import", blob, far.person("visitor"))
        assert (imported["imported_from"], imported["owner"]) == ("admin", "visitor")
        table, power = ({"item": item["id"]} for item in imported["items"])
        assert there.ask(table) == ours
        assert there.values(table, rows=["repeat"]) == pytest.approx([2.1, 1.7])
        assert len(there.ask(power, **overlay | {"title": "Theirs"})["chart"]["curves"]) == 2
        path = f"/reports/{imported['id']}"
        assert far.admin.get(f"{path}/bundle.zip").content == bundle
        assert far.admin.post(f"{path}/items/{table['item']}/refresh", json={}).status_code == 409
        assert far.admin.post("/reports/import", json=blob).status_code == 409
        assert (
            far.admin.post("/reports/import", json={"sha256": far.upload(b"x")}).status_code == 422
        )
        assert far.get("/reports")["total"] == 1


def test_files_need_no_report_and_a_campaigns_bundle_says_what_it_lacks(lab, study):
    lab.report()
    campaign, [run] = lab.launch(name="defaults")
    lab.finish(lab.claim(run), metrics={"t": {"value": 7, "unit": "s", "origin": "emulated"}})
    exhibits = {"good": {"metrics": ["t"]}, "bad": {"metrics": ["t"], "rows": ["nothing"]}}
    lab.worker.put(f"/campaigns/{campaign}/summary", json={"summary": {"exhibits": exhibits}})
    bundle = zipfile.ZipFile(io.BytesIO(lab.admin.get(f"/campaigns/{campaign}/bundle.zip").content))
    assert "bad is left out" in bundle.read("README.md").decode()
    asked = {"name": "good", "format": "tex", **study.question([campaign], rows=[])}
    assert lab.admin.post("/results/file", json=asked).content == bundle.read("tables/good.tex")

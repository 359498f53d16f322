# SPDX-License-Identifier: Apache-2.0
"""What is freed is judged by the files on the disk, and what stays by downloading it."""

import hashlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from boardyard_backend.store.locks import sharing
from boardyard_schemas.experiments import file_reference


def names(cleanup):
    return [removal["name"] for removal in cleanup["removals"]]


def assert_whole(work, campaign):
    artifacts = work.artifacts(campaign)
    assert "b1.trace" in artifacts or "b2.trace" in artifacts
    for artifact in artifacts.values():
        content = work.lab.admin.get(f"/artifacts/{artifact['id']}").content
        assert hashlib.sha256(content).hexdigest() == artifact["sha256"]


def with_file(work, content):
    return {"commands": ["true"], "files": [file_reference(work.lab.upload(content), "tool")]}


def test_by_age_the_files_go_as_previewed_and_the_results_stay(lab, work):
    work.image("built", b"old disk")
    old = work.campaign("old", output=b"old output", image="built", params=with_file(work, b"tool"))
    work.image("built", b"new disk")
    trace, gone = work.imported("old.csv"), work.artifacts(old)
    lab.upload(b"never used")
    work.let_days_pass(31)
    new = work.campaign("new", output=b"new output")
    before, results = work.blobs(), lab.get(f"/campaigns/{old}/results.json")

    assert names(work.preview(older_than_days=32)) == []
    preview = work.preview(older_than_days=30)
    assert (names(preview), preview["unused_uploads"]) == (["old", "built", "old.csv"], 1)
    assert work.blobs() == before
    assert preview["stored_bytes"] == sum(before.values())
    assert preview["stored_bytes"] == sum(lab.get("/storage")["stored_bytes"].values())

    assert work.apply(preview).items() <= preview.items()
    assert sum(before.values()) - sum(work.blobs().values()) == preview["freed_bytes"] > 0
    assert sum(work.blobs().values()) == sum(preview["kept_bytes"].values())
    assert not any(map(work.has, (b"old output", b"old disk", b"tool", b"never used")))
    assert [image["name"] for image in lab.get("/images")] == ["built", "stock"]
    assert_whole(work, new)
    assert lab.get(f"/campaigns/{old}/results.json") == results
    assert work.artifacts(old) == {}
    spec = {"name": "old", "experiment": "shell", "params": {"commands": ["true"]}}
    forecast = lab.admin.post("/campaigns/forecast", json=spec).json()
    assert forecast["disk_bytes"] == sum(artifact["size"] for artifact in gone.values())
    lab.upload(b"tool")
    grown = lab.admin.post(f"/campaigns/{old}/extend", json={"repeats": 2})
    assert "Clean-up has removed the image built" in grown.json()["message"]
    removed = lab.get("/removed-artifacts", campaign_id=old)["items"]
    assert {(r["id"], r["size"]) for r in removed} == {(a["id"], a["size"]) for a in gone.values()}
    for path in (f"/artifacts/{gone['out.bin']['id']}", f"/traces/{trace}"):
        refusal = lab.admin.get(path)
        assert (refusal.status_code, refusal.json()["message"][:16]) == (404, "Clean-up removed")
    assert lab.admin.post("/cleanup", json={"preview_id": preview["id"]}).status_code == 404
    assert "the files of 1 campaign" in lab.get("/audit", text="cleanup")["items"][1]["detail"]


def test_by_quota_the_oldest_go_until_the_rest_fit_and_shared_bytes_count_once(work):
    shared = os.urandom(100_000)
    outputs = {"a": shared, "b": os.urandom(100_000), "c": shared, "d": os.urandom(100_000)}
    campaigns = {name: work.campaign(name, output=output) for name, output in outputs.items()}
    work.let_days_pass(1)
    stored = sum(work.blobs().values())
    assert names(work.preview(quota_bytes=stored)) == []
    assert names(work.preview(quota_bytes=stored - 1)) == ["a"]
    preview = work.preview(quota_bytes=stored - 100_000)
    assert names(preview) == ["a", "b"]
    assert preview["removals"][0]["freed_bytes"] < 100_000
    assert work.apply(preview)["freed_bytes"] == stored - sum(work.blobs().values()) >= 100_000
    assert_whole(work, campaigns["c"])


def test_it_keeps_what_is_unfinished_pinned_or_needed_by_a_schedule_or_a_rerun(lab, work):
    def uses(name):
        image = work.image("built", f"{name} disk".encode())
        return {"image": image, "params": with_file(work, f"{name} tool".encode())}

    pinned = work.campaign("pinned", **uses("pinned"))
    failed = work.campaign("failed", "failed", **uses("failed"))
    spec = {"name": "nightly", "experiment": "shell", **uses("scheduled")}
    new = {"campaign": spec, "rules": {"cron": "0 3 29 2 *"}}
    schedule = lab.admin.post("/schedules", json=new).raise_for_status().json()["id"]
    flagged = lab.admin.post(f"/schedules/{schedule}/fire").json()["campaign_id"]
    assignment = lab.claim(lab.get(f"/campaigns/{flagged}/runs")["items"][0]["id"])
    lab.append(assignment["boards"][0]["trace_stream"], 0, work.trace(7))
    work.end(flagged, assignment, "failed")
    lab.until(lambda: lab.get(f"/schedules/{schedule}")["flags"])
    one_trace = work.campaign("one trace", output=b"beside the pinned trace")
    [trace] = (a["id"] for a in work.artifacts(one_trace).values() if a["kind"] == "trace")
    imported = work.imported("pinned.csv")
    work.pin(campaign_id=pinned)
    work.pin(image_id=work.image("built", b"pinned image"))
    for trace_id in (trace, imported):
        work.pin(trace_id=trace_id)
    work.image("built", b"superseded")
    running, assignment = work.start("running", **uses("running"))
    uploaded_early = lab.upload(b"a running attempt's file")
    work.image("built", b"newest")
    firings = lab.get(f"/schedules/{schedule}/firings")
    work.let_days_pass(400)

    preview = work.preview(older_than_days=0, quota_bytes=0)
    assert names(work.apply(preview)) == ["failed", "one trace", "built"]
    assert preview["kept_bytes"].keys() >= {"unfinished", "pinned", "schedule", "rerun", "in use"}
    assert not any(map(work.has, (b"superseded", b"beside the pinned trace")))
    for name in ("pinned", "failed", "scheduled", "running"):
        assert work.has(f"{name} disk".encode())
        assert work.has(f"{name} tool".encode())
    assert all(map(work.has, (b"pinned image", b"newest")))
    assert lab.get(f"/traces/{imported}")["samples"] == 3
    assert lab.get(f"/schedules/{schedule}/firings") == firings
    assert uploaded_early in work.blobs()
    work.end(running, assignment)
    for campaign in (pinned, flagged, one_trace, running):
        assert_whole(work, campaign)
    lab.admin.post(f"/campaigns/{failed}/rerun", json={}).raise_for_status()
    assert lab.admin.post(f"/schedules/{schedule}/fire").json()["state"] == "launched"


def test_applying_takes_no_more_than_was_shown_and_spares_what_is_wanted_since(lab, work):
    pinned_later, plain = work.campaign("pinned later"), work.campaign("plain", output=b"output")
    rerun = work.campaign("rerun", "failed")
    old_image = work.image("built", b"used again")
    work.image("built", b"newest")
    lab.upload(b"uploaded again")
    work.let_days_pass(2)
    preview = work.preview(older_than_days=0)
    assert names(preview) == ["pinned later", "plain", "rerun", "built"]

    work.pin(campaign_id=pinned_later)
    later = work.campaign("made since", output=b"output", image=old_image)
    lab.admin.post(f"/campaigns/{rerun}/rerun", json={}).raise_for_status()
    lab.upload(b"uploaded again")
    before = work.blobs()
    done = work.apply(preview)
    assert (names(done), done["unused_uploads"]) == (["plain"], 0)
    assert done["freed_bytes"] == sum(before.values()) - sum(work.blobs().values()) > 0
    assert all(map(work.has, (b"used again", b"uploaded again", b"output")))
    assert work.artifacts(plain) == {}
    for campaign in (pinned_later, rerun, later):
        assert_whole(work, campaign)


def test_a_fresh_upload_waits_for_a_later_clean_up_and_the_preview_says_so(work):
    work.campaign("fresh", output=b"just uploaded")
    preview = work.preview(older_than_days=0)
    assert preview["later_bytes"] == len(b"just uploaded")
    work.apply(preview)
    work.let_days_pass(1)
    assert work.apply(work.preview())["freed_bytes"] == preview["later_bytes"]


def test_an_upload_that_races_with_clean_up_is_never_lost(lab, work):
    stop = threading.Event()

    def clean():
        freed = 0
        while not stop.is_set():
            freed += work.apply(work.preview())["unused_uploads"]
        return freed

    contents = [f"disk {number}".encode() for number in range(15)]
    hashes = [lab.upload(content) for content in contents]
    with ThreadPoolExecutor() as pool:
        cleaning = pool.submit(clean)
        try:
            for number, content in enumerate(contents):
                os.utime(work.home / "blobs" / hashes[number][:2] / hashes[number], (0, 0))
                if number == 0:
                    lab.until(lambda: not work.has(contents[0]))
                time.sleep(number / 400)
                work.image(f"image-{number}", content)
        finally:
            stop.set()
    assert cleaning.result() > 0
    assert all(map(work.has, contents))


def test_a_console_goes_with_its_campaign_and_a_persons_lease_by_board_and_day(lab, work):
    campaign, assignment = work.start("pinned")
    lab.append(assignment["consoles"]["b1"], 0, b"a run's console")
    work.pin(campaign_id=work.end(campaign, assignment))
    reservation, grant = work.reserve("b2")
    lab.append(grant["consoles"]["b2"], 0, b"a person's console")
    lab.append(grant["trace_stream"], 0, work.trace(3))
    flash = {"action": "flash", "image": work.image("built", b"being flashed")}
    lab.admin.post(f"{reservation}/commands", json=flash).raise_for_status()
    work.image("built", b"newest")
    work.let_days_pass(2)
    assert lab.get("/traces", imported=True)["total"] == 0
    assert names(work.preview(older_than_days=1)) == []

    lab.give_up(grant["lease_id"])
    lab.until(lambda: not any((work.home / "streams").iterdir()))
    removals = work.apply(work.preview(older_than_days=1))["removals"]
    assert [(r["kind"], r["name"], r["files"]) for r in removals] == [
        ("board", "b2", 2),
        ("image", "built", 1),
    ]
    assert (work.has(b"a run's console"), work.has(b"a person's console")) == (True, False)


def test_an_image_name_keeps_its_owner(lab, work):
    builder = lab.person("builder")
    work.image("nightly", b"first", by=builder)
    work.image("nightly", b"second")
    work.image("nightly", b"third")
    work.let_days_pass(2)
    work.apply(work.preview(older_than_days=1))
    assert not work.has(b"second")
    work.image("nightly", b"fourth", by=builder)


def test_audit_entries_go_after_a_year_and_never_within_a_month(lab, work):
    old = lab.get("/audit")["total"]
    work.let_days_pass(364)
    assert work.preview(older_than_days=0)["audit_entries"] == 0
    assert work.preview(audit_days=30)["audit_entries"] == old > 0
    assert lab.admin.post("/cleanup/preview", json={"audit_days": 29}).status_code == 422
    work.let_days_pass(2)
    assert work.apply(work.preview())["audit_entries"] == old
    assert [entry["action"] for entry in lab.get("/audit")["items"]] == ["clean_up"]


def test_a_standing_policy_works_alone_and_spares_the_last_day(lab, work):
    old = work.campaign("old")
    work.let_days_pass(2)
    fresh = work.campaign("fresh")
    stored = sum(work.blobs().values())
    lab.admin.put("/cleanup/policy", json={"quota_bytes": 0}).raise_for_status()
    freed = lab.until(lambda: lab.get("/storage")["policy"]["last_freed_bytes"])
    assert freed == stored - sum(work.blobs().values())
    assert work.artifacts(old) == {}
    assert_whole(work, fresh)
    assert lab.get("/audit")["items"][0]["action"] == "apply_cleanup_policy"
    lab.admin.delete("/cleanup/policy").raise_for_status()
    assert lab.get("/storage")["policy"] is None


def test_clean_up_waits_for_a_backup(lab, work):
    work.campaign("old")
    preview = work.preview(older_than_days=0)
    with sharing(work.home / "blobs"):
        refusal = lab.admin.post("/cleanup", json={"preview_id": preview["id"]})
    assert (refusal.status_code, refusal.json()["message"][:8]) == (409, "A backup")
    assert work.apply(preview)["freed_bytes"] == preview["freed_bytes"] > 0


def test_anyone_pins_and_only_they_or_an_admin_unpin(lab, work):
    ann, bob = lab.person("ann"), lab.person("bob")
    trace = work.imported("bench.csv")
    pin = ann.post("/pins", json={"trace_id": trace}).json()
    assert (pin["name"], pin["pinned_by"]) == ("bench.csv", "ann")
    assert bob.post("/pins", json={"trace_id": trace}).json() == pin
    assert bob.delete(f"/pins/{pin['id']}").status_code == 403
    assert "ann has pinned" in lab.admin.delete(f"/traces/{trace}").json()["message"]
    assert ann.delete(f"/pins/{pin['id']}").status_code == 204
    assert lab.get("/pins") == []
    for missing in ({"campaign_id": 9}, {"trace_id": 9}, {"image_id": "0" * 64}):
        assert ann.post("/pins", json=missing).status_code == 404
    for unclear in ({}, {"campaign_id": 1, "trace_id": trace}):
        assert ann.post("/pins", json=unclear).status_code == 422

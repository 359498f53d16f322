# SPDX-License-Identifier: Apache-2.0
"""Builds, and the campaigns and schedules that wait for them. The tests play the lab host."""

import pytest

FIRST, EDITED = "1" * 64, "2" * 64
NIGHTLY = {"cron": "0 3 * * *", "zone": "UTC"}


class Host:
    def __init__(self, lab):
        self.lab = lab
        self.fingerprint = FIRST
        self.report()

    def report(self, answers=None):
        firmware = {"fingerprint": self.fingerprint, "images": {"lab": "All of it"}}
        survey = {"firmware": firmware, "answers": answers}
        self.lab.worker.put("/hosts/h1/firmware", json=survey).raise_for_status()

    def launch(self, **keys):
        """Returns the campaign and its one run, once the host has read its sources for it."""
        campaign, [run] = self.lab.launch(image="lab", **keys)
        self.report(answers=1000)
        return campaign, run

    def builds_of(self, campaign):
        return self.lab.get(f"/campaigns/{campaign}")["builds"]

    def claim(self, build):
        """The task of a build, whose lease is the newest."""
        self.lab.until(lambda: self.lab.get(f"/builds/{build}")["log_id"])
        claim = {"claimant": f"build-{build}", "software": {}}
        for lease in range(10, 0, -1):
            if (grant := self.lab.worker.post(f"/leases/{lease}/claim", json=claim)).is_success:
                assert grant.json()["task"]["image"] == "lab"
                return lease
        raise AssertionError("no lease")

    def finish(self, lease, state="passed", **report):
        if state == "passed":
            image = {"name": "lab", "parts": {"disk": self.lab.upload(self.fingerprint.encode())}}
            report["built"] = {"image": image, "fingerprint": self.fingerprint}
        self.lab.tell(lease, "build", state=state, **report)
        self.lab.give_up(lease)

    def build(self):
        build = self.lab.admin.post("/builds", json={"image": "lab"}).raise_for_status().json()
        self.finish(self.claim(build["id"]))
        return self.lab.get(f"/builds/{build['id']}")["image_id"]

    def standing(self):
        return self.lab.get("/recipes")[0]["standing"]


@pytest.fixture
def host(lab):
    return Host(lab)


def image_of(lab, run):
    return lab.attempt(run)["placements"][0]["image_id"]


def ended(lab, campaign):
    return lab.until(lambda: (c := lab.get(f"/campaigns/{campaign}"))["finished_at"] and c)


def test_campaigns_share_the_build_of_an_unbuilt_image(lab, host):
    assert host.standing() == "unbuilt"
    spec = {"name": "t", "experiment": "shell", "image": "lab", "params": {"commands": ["true"]}}
    assert lab.admin.post("/campaigns/forecast", json=spec).json()["builds"] == ["lab"]
    first, run = host.launch()
    lease = host.claim(1)
    second, other_run = host.launch()
    assert [build["id"] for c in (first, second) for build in host.builds_of(c)] == [1, 1]
    assert lab.get(f"/runs/{run}")["waiting"] == "It builds the image lab first."
    assert set(lab.board_states().values()) == {"idle"}
    host.finish(lease)
    assert image_of(lab, run) == image_of(lab, other_run) == lab.get("/builds/1")["image_id"]
    assert host.standing() == "current"


def test_only_an_answer_given_after_the_launch_lets_a_campaign_start(lab, host):
    built = host.build()
    campaign, [run] = lab.launch(image="lab")
    lab.launch(image="lab")
    host.report()
    assert lab.get(f"/runs/{run}")["waiting"] == "It checks that the image lab is up to date."
    host.report(answers=1)
    assert image_of(lab, run) == built
    assert host.builds_of(campaign) == []
    assert lab.get(f"/runs/{run + 1}")["waiting"].startswith("It checks")


def test_an_edit_during_a_build_gets_a_build_of_its_own(lab, host):
    _, run = host.launch()
    lease = host.claim(1)
    host.fingerprint = EDITED
    later, later_run = host.launch()
    assert [(b["id"], b["step"]) for b in host.builds_of(later)] == [
        (2, "Waiting for its turn on h1")
    ]
    host.fingerprint = FIRST
    host.finish(lease)
    assert host.standing() == "stale"
    lab.finish(lab.claim(run))
    host.fingerprint = EDITED
    host.finish(host.claim(2))
    assert image_of(lab, run) != image_of(lab, later_run) == lab.get("/builds/2")["image_id"]


def test_a_failed_build_ends_the_campaign_and_a_rerun_builds_again(lab, host):
    campaign, run = host.launch()
    host.finish(host.claim(1), "failed", message="main.c:1: error")
    result = ended(lab, campaign)
    assert (result["state"], result["run_counts"]["error"]) == ("failed", 1)
    assert result["builds"][0]["message"] == "main.c:1: error"
    assert lab.admin.get(f"/campaigns/{campaign}/runs.csv").is_success
    lab.admin.post(f"/campaigns/{campaign}/rerun", json={}).raise_for_status()
    host.report(answers=1000)
    host.finish(host.claim(2))
    assert image_of(lab, run) == lab.get("/builds/2")["image_id"]
    assert [build["id"] for build in host.builds_of(campaign)] == [2]


def test_a_build_that_breaks_off_is_tried_as_often_as_a_run(lab, host):
    campaign, _ = host.launch(retries=1)
    for build in (1, 2):
        lab.until(lambda: lab.get("/builds")["total"] == build)  # noqa: B023
        lab.give_up(host.claim(build))
    assert ended(lab, campaign)["state"] == "failed"
    assert [build["state"] for build in lab.get("/builds")["items"]] == ["error", "error"]


def test_a_build_is_given_up_with_the_last_campaign_that_needs_it(lab, host):
    (first, _), (second, _) = host.launch(), host.launch()
    lease = host.claim(1)
    lab.admin.post(f"/campaigns/{first}/cancel")
    lab.let_the_scheduler_run()
    assert not lab.tell(lease, "heartbeat")["cancel"]
    lab.admin.post(f"/campaigns/{second}/cancel")
    lab.until(lambda: lab.tell(lease, "heartbeat")["cancel"])


def test_its_owner_cancels_a_build_and_with_it_the_campaign(lab, host):
    campaign, _ = host.launch()
    assert lab.person("bystander").post("/builds/1/cancel").status_code == 403
    lab.admin.post("/builds/1/cancel").raise_for_status()
    assert ended(lab, campaign)["state"] == lab.get("/builds/1")["state"] == "cancelled"


def test_an_upload_is_never_built_over_unasked(lab, host):
    upload = {"name": "lab", "parts": {"disk": lab.upload(b"by hand")}}
    member = lab.person("member")
    assert "builds 'lab' from its sources" in member.post("/images", json=upload).json()["message"]
    uploaded = lab.admin.post("/images", json=upload).json()["id"]
    assert host.standing() == "uploaded"
    assert image_of(lab, lab.launch(image="lab")[1][0]) == uploaded
    assert member.post("/builds", json={"image": "lab"}).status_code == 403


def test_a_misspelt_name_is_refused_with_the_right_one(lab, host):
    for refusal in (lab.submit(image="labb"), lab.admin.post("/builds", json={"image": "labb"})):
        assert "'lab'" in refusal.json()["problems"][0]["fix"]


def test_a_schedule_follows_the_sources_unless_it_is_pinned(lab, host):
    spec = {"name": "t", "experiment": "shell", "image": "lab", "params": {"commands": ["true"]}}

    def schedule(image):
        new = {"campaign": spec, "rules": NIGHTLY | {"image": image}}
        return lab.admin.post("/schedules", json=new)

    assert "nothing to pin" in schedule("pinned").json()["message"]
    assert schedule("newest").json()["images"] == ["newest lab"]
    built = host.build()
    schedule("pinned").raise_for_status()
    host.fingerprint = EDITED
    host.report()
    following, pinned = (lab.admin.post(f"/schedules/{n}/fire").json() for n in (1, 2))
    assert following["reason"].endswith("It builds the image lab first.")
    assert "builds" not in pinned["reason"]
    lab.finish(task := lab.claim(2))
    assert task["boards"][0]["image"]["id"] == built
    host.report(answers=1000)
    host.finish(host.claim(2), "failed", message="main.c:1: error")
    lab.until(lambda: "main.c:1: error" in lab.get("/schedules/1/firings")["items"][0]["reason"])

# SPDX-License-Identifier: Apache-2.0
"""Builds that take the lab's key and recordings. The tests play the lab host."""

from e2e.harness.templates import request_template

FINGERPRINT = "1" * 64


def offer(lab):
    images = {"replayer": "", "plain": ""}
    firmware = {"fingerprint": FINGERPRINT, "images": images, "taking_recordings": ["replayer"]}
    lab.worker.put("/hosts/h1/firmware", json={"firmware": firmware}).raise_for_status()


def add_template(lab, name, blocks, sign=True):
    blob = lab.upload(request_template(False, blocks).to_bytes())
    if sign:
        blob = lab.worker.post("/signatures", json={"blob": blob}).json()["sha256"]
    return lab.admin.post("/recordings", json={"blob": blob, "name": name}).json()["id"]


def ask(lab, image="replayer", **keys):
    return lab.admin.post("/builds", json={"image": image, **keys})


def carry_out(lab, build, disk, key=None):
    """Builds take turns, and nothing else has a lease, so their ids are the same."""
    lab.until(lambda: lab.get(f"/builds/{build['id']}")["log_id"])
    assert lab.claim_lease(build["id"])["recordings"] == build["recordings"]
    image = {"name": build["image"], "parts": {"disk": lab.upload(disk)}}
    built = {"image": image, "fingerprint": FINGERPRINT, "signing_key": key}
    lab.tell(build["id"], "build", state="passed", built=built)
    lab.give_up(build["id"])
    return lab.get(f"/builds/{build['id']}")["image_id"]


def test_recordings_are_vetted_and_kept_for_a_waiting_build(work):
    lab = work.lab
    offer(lab)
    old, new = add_template(lab, "a.rec", 1), add_template(lab, "a.rec", 8)
    unsigned = add_template(lab, "b.rec", 2, sign=False)
    assert "b.rec: This recording is unsigned" in ask(lab, recordings=[new, unsigned]).text
    assert "'plain' takes no recordings" in ask(lab, "plain", recordings=[new]).text
    assert ask(lab, recordings=[999]).json()["message"] == "There is no recording 999."
    build = ask(lab, recordings=[new, old]).json()
    [taken] = build["recordings"]
    assert taken["id"] == new
    assert ask(lab, recordings=[new]).json()["id"] == build["id"]

    lab.admin.delete(f"/recordings/{new}").raise_for_status()
    work.let_days_pass(2)
    work.apply(work.preview(older_than_days=1))
    assert taken["sha256"] in work.blobs()
    assert lab.get("/recordings")["total"] == 0


def test_a_name_never_means_an_image_with_recordings(work):
    lab = work.lab
    offer(lab)
    bare = carry_out(lab, ask(lab).json(), b"bare")
    build = ask(lab, recordings=[add_template(lab, "a.rec", 1)]).json()
    assert ask(lab).json()["id"] != build["id"]
    filled = carry_out(lab, build, b"filled")
    assert (lab.get("/images")[0]["id"], lab.get("/recipes")[1]["image_id"]) == (filled, bare)
    assert lab.get("/images")[0]["recordings"] == build["recordings"]
    work.let_days_pass(2)
    work.apply(work.preview(older_than_days=1))
    assert (work.has(b"bare"), work.has(b"filled")) == (True, False)


def test_a_new_key_makes_stale_only_the_images_that_hold_the_old(open_lab, tmp_path):
    def standings(lab):
        return {recipe["name"]: recipe["standing"] for recipe in lab.get("/recipes")}

    with open_lab(tmp_path) as lab:
        offer(lab)
        carry_out(lab, ask(lab).json(), b"keyed", lab.get("/signing-key")["hex"])
        carry_out(lab, ask(lab, "plain").json(), b"plain")
        assert standings(lab) == {"plain": "current", "replayer": "current"}
    lab.settings.signing_key_file.unlink()
    with open_lab(tmp_path) as lab:
        assert standings(lab) == {"plain": "current", "replayer": "stale"}

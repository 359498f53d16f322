# SPDX-License-Identifier: Apache-2.0
"""Recordings over HTTP. What the answers hold is tested with the library."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from e2e.harness import recordings as made_up

from boardyard_schemas.base import Origin
from boardyard_schemas.manifests import layout as manifests
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.inspecting import inspector
from boardyard_schemas.recordings.layout import Kind

UART = b"name: uart\nblocks: {regs: {size: 16, registers: {DATA: 4}}}"


def one_write(path, value=7):
    builder = RecordingBuilder("one write", "log", "uart", Origin.MODELLED)
    builder.event(Kind.WRITE, 4, value, bank=builder.bank("regs", "uart", 16))
    return builder.save(path)


@pytest.fixture(scope="module")
def mali(shelf, tmp_path_factory):
    folder = made_up.mali_folder(tmp_path_factory.mktemp("mali") / "net", jobs=3, garbage_job=2)
    return shelf.add(Path(shutil.make_archive(folder, "zip", folder)))


def test_an_import_is_listed_announced_and_downloaded_as_a_rec(lab, shelf, tmp_path):
    log = made_up.mmc_log(tmp_path / "dd.txt", requests=4)
    with lab.socket("/changes") as changes:
        path = shelf.add(log)
        listing = lab.get(path)
        while {"topic": "recordings", "id": listing["id"]} not in json.loads(changes.recv(30)):
            pass
    assert lab.get("/recordings", limit=1)["items"] == [listing]
    assert listing["summary"]["writes"] == log.read_text().count(": write:")
    assert (listing["importer"], listing["run"], listing["name"]) == ("admin", None, "dd.txt")
    assert lab.admin.get(f"/blobs/{listing['source_sha256']}").content == log.read_bytes()
    download = lab.admin.get(f"/artifacts/{listing['id']}")
    assert download.headers["content-disposition"].endswith('"dd.txt.rec"')
    assert (download.content[:5], len(download.content)) == (b"BYREC", listing["size"])
    assert lab.get("/traces")["total"] == 0


def test_each_question_reaches_the_inspector_with_its_parameters(lab, mali):
    wanted = {"q": "COMMAND_NEXT", "kinds": ["write", "mark"]}
    starts = [event["index"] for event in lab.get(f"{mali}/events", **wanted)["events"]]
    assert len(starts) == 3
    page = lab.get(f"{mali}/events", **wanted, first=starts[1], offset=1, limit=1)
    assert (page["total"], page["events"][0]["index"]) == (2, starts[2])
    assert lab.get(f"{mali}/events", q="COMMAND_NEXT", kinds="read")["total"] == 0
    events = lab.get(mali)["summary"]["events"]
    assert (
        lab.get(f"{mali}/events")["total"] < lab.get(f"{mali}/events", unfold=1)["total"] == events
    )
    assert lab.get(f"{mali}/position", **wanted, index=starts[0] + 1)["row"] == 1
    for backwards, found in ((False, starts[2]), (True, starts[1])):
        asked = {"text": "COMMAND_NEXT", "start": starts[1] + 1, "backwards": backwards}
        assert lab.get(f"{mali}/search", **asked)["index"] == found
    assert "COMMAND_NEXT" in lab.get(f"{mali}/events/{starts[0]}")["event"]["target"]
    assert len(lab.get(f"{mali}/timeline", pixels=7)["density"]) == 7
    assert sum(r["writes"] for r in lab.get(f"{mali}/statistics")["registers"]) > 3

    spans = lab.get(f"{mali}/spans", kind="job")["spans"]
    heads = [lab.get(f"{mali}/spans/{span['id']}")["descriptors"][0] for span in spans]
    assert [bool(head["garbage"]) for head in heads] == [False, True, False]
    assert lab.get(f"{mali}/address-space")["total"] == lab.get(mali)["summary"]["regions"]
    data = lab.get(f"{mali}/memory", address=heads[0]["address"], size=17)["data"]
    assert (len(data), data[16] >> 1) == (17, 4)  # a compute job
    for missing in (f"/events/{events}", "/spans/99999", "/diff/99999"):
        assert lab.admin.get(mali + missing).status_code == 404


def test_a_diff_takes_its_options(lab, shelf, tmp_path):
    a = shelf.add(made_up.mmc_log(tmp_path / "a.txt", seed=1))
    again, moved = (
        shelf.add(made_up.mmc_log(tmp_path / "b.txt", seed=2, sector=sector)).rpartition("/")[2]
        for sector in (2048, 4096)
    )
    assert lab.get(f"{a}/diff/{again}")["same"]
    assert not lab.get(f"{a}/diff/{again}", exact=True)["same"]
    diff = lab.get(f"{a}/diff/{moved}")
    assert (diff["first"]["a"]["value"], diff["first"]["b"]["value"]) == (
        "0x00000800",
        "0x00001000",
    )
    rows = lab.get(f"{a}/diff/{moved}/rows", offset=diff["differences"][0]["row"], limit=1)
    assert rows["rows"] == [diff["first"]]
    assert lab.get(f"{a}/diff/{moved}", ignore=["SDARG"])["same"]


def test_bad_files_are_refused_by_their_own_names_and_leave_nothing(lab, shelf, tmp_path):
    before = lab.get("/recordings")["total"]
    cut = one_write(tmp_path / "cut.rec").read_bytes()[:-9]
    for path, content in (("/recordings", cut), ("/recordings", b"\0"), ("/devices", b"<svd")):
        refusal = shelf.post(path, "mine", content)
        assert (refusal.status_code, refusal.json()["message"][:4]) == (422, "mine")
        assert str(lab.settings.home) not in refusal.text
    assert lab.get("/recordings")["total"] == before
    assert not list((lab.settings.blob_dir / "incoming").iterdir())


def test_only_its_importer_or_an_admin_deletes_one_that_is_not_pinned(lab, shelf, people, tmp_path):
    ann, bob = people
    path = shelf.add(one_write(tmp_path / "anns.rec"), by=ann)
    number = lab.get(path)["id"]
    assert bob.delete(path).status_code == 403
    assert bob.post("/pins", json={"trace_id": number}).status_code == 404
    pin = bob.post("/pins", json={"recording_id": number}).json()
    assert (pin["name"], pin["recording_id"], pin["trace_id"]) == ("anns.rec", number, None)
    assert "bob has pinned this recording" in ann.delete(path).json()["message"]
    bob.delete(f"/pins/{pin['id']}").raise_for_status()
    assert ann.delete(path).status_code == 204
    assert ann.get(f"{path}/events").status_code == 404
    assert lab.get("/audit", text="anns.rec")["items"][0]["action"] == "delete_recording"


def test_a_device_names_the_registers_of_a_recording_that_is_open(lab, shelf, people, tmp_path):
    ann, bob = people
    path, other = (shelf.add(one_write(tmp_path / "w.rec", value)) for value in (1, 2))

    def seen():
        target = lab.get(f"{path}/events")["events"][0]["target"]
        diff = lab.get(f"{path}/diff/{other.rpartition('/')[2]}")
        assert diff["first"]["a"]["target"] == target
        return target, lab.get(path)["summary"]["banks"][0]["named"]

    unnamed = seen()
    assert not unnamed[1]
    added = shelf.post("/devices", "u.yaml", UART, ann).json()
    assert (added["name"], added["registers"], added["importer"]) == ("uart", 1, "ann")
    assert added in lab.get("/devices")
    assert seen() == ("DATA", True)
    renamed = UART.replace(b"DATA", b"FIFO")
    assert shelf.post("/devices", "u.yaml", renamed, bob).status_code == 403
    assert bob.delete("/devices/uart").status_code == 403
    assert shelf.post("/devices", "u.yaml", renamed).json()["importer"] == "ann"
    assert seen() == ("FIFO", True)
    ann.delete("/devices/uart").raise_for_status()
    assert seen() == unnamed
    assert shelf.post("/devices", "u.yaml", UART.replace(b"uart", b"v3d")).status_code == 422
    assert lab.admin.delete("/devices/v3d").status_code == 409
    assert lab.get("/devices/v3d")["name"] == "v3d"


def test_the_lab_signs_a_sound_recording_and_trusts_its_own_key(lab, shelf, tmp_path):
    unsigned = made_up.template(tmp_path / "template.rec").read_bytes()
    sha256 = shelf.sign(unsigned).raise_for_status().json()["sha256"]
    signed = lab.worker.get(f"/blobs/{sha256}").content
    key = lab.get("/signing-key")
    public = load_pem_public_key(key["pem"].encode())
    public.verify(signed[-64:], hashlib.sha512(signed[:-64]).digest())
    assert signed.startswith(unsigned)
    assert lab.settings.signing_key_file.stat().st_mode & 0o777 == 0o600
    entry = lab.get("/audit", text=sha256)["items"][0]
    assert (entry["action"], entry["status"]) == ("sign_recording", 201)

    (tmp_path / "signed.rec").write_bytes(signed)
    path = shelf.add(tmp_path / "signed.rec")
    assert lab.get(f"{path}/verdict")["signature"] == {"state": "trusted", "key": key["hex"]}
    assert lab.get(f"{path}/template")["parameters"]

    broken = RecordingBuilder("broken", "driverlet", None, Origin.MODELLED)
    broken.parameter("blocks", 8)
    broken.require("blocks < 8")
    for content in (broken.to_bytes(), signed[:-1] + bytes([signed[-1] ^ 1]), unsigned[:-8]):
        assert shelf.sign(content).status_code == 422


def test_a_runs_recordings_are_listed_even_if_damaged_and_are_not_deleted(lab, tmp_path):
    whole = one_write(tmp_path / "w.rec").read_bytes()
    lab.report()
    _, [run] = lab.launch()
    contents = {"whole.rec": whole, "empty.rec": b""}
    kept = [{"name": name, "sha256": lab.upload(data)} for name, data in contents.items()]
    lab.finish(lab.claim(run), recordings=kept)
    kinds = {each["name"]: each["kind"] for each in lab.attempt(run)["artifacts"]}
    assert kinds == dict.fromkeys(contents, "recording")
    damaged, sound = lab.get("/recordings", imported=False)["items"]
    assert (sound["run"]["run_id"], sound["summary"]["writes"], sound["damage"]) == (run, 1, None)
    assert (damaged["summary"], damaged["damage"][:20]) == (None, "empty.rec: At offset")
    refusal = lab.admin.get(f"/recordings/{damaged['id']}/events")
    assert (refusal.status_code, refusal.json()["message"]) == (409, damaged["damage"])
    assert lab.admin.delete(f"/recordings/{sound['id']}").status_code == 409


def test_a_crowd_that_waits_for_one_index_keeps_nobody_else_waiting(
    lab, shelf, tmp_path, monkeypatch
):
    gate, builds, real = threading.Event(), [], inspector.Inspector

    def slowly(*arguments):
        builds.append(gate.wait(120))
        return real(*arguments)

    monkeypatch.setattr(inspector, "Inspector", slowly)
    path = shelf.add(one_write(tmp_path / "slow.rec", 99))
    with ThreadPoolExecutor(50) as crowd:  # more than the server has threads or connections
        pages = [crowd.submit(lab.get, f"{path}/events") for _ in range(50)]
        try:
            for _ in range(10):
                assert lab.get(path)["name"] == "slow.rec"
            assert not any(page.done() for page in pages)
        finally:
            gate.set()
    assert {page.result()["total"] for page in pages} == {1}
    assert builds == [True]


def test_no_question_about_a_real_recording_breaks_the_server(lab, mali, tmp_path):
    """Made-up ids seldom name one, so the test of the whole API gets no further than a 404."""
    number = mali.rpartition("/")[2]
    fixed = f'[parameters]\n"path.recording_id" = {number}\n"path.other_id" = {number}\n'
    (tmp_path / "schemathesis.toml").write_text(fixed)
    lab.get("/openapi.json")  # making it can outlast schemathesis's 10 s on a busy host
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{lab.url}/api/openapi.json"),
        f"--header=Authorization: {lab.admin.headers['Authorization']}",
        r"--include-path-regex=/recordings/\{recording_id\}/",
        *("--checks=not_a_server_error", "--phases=fuzzing", "--max-examples=6"),
        *("--seed=1", "--generation-database=none", "--suppress-health-check=all"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert re.search(r"Tested: 14\b", done.stdout)


def test_the_lab_signs_a_manifest_and_nothing_else_by_that_route(lab):
    def sign(content):
        return lab.worker.post("/signatures/manifests", json={"blob": lab.upload(content)})

    manifest = manifests.Manifest((), (manifests.Name(manifests.Kind.PROTECTED, "/secrets"),))
    unsigned = manifest.unsigned(b"\x09" + bytes(31), bytes(32))
    signed = lab.worker.get(f"/blobs/{sign(unsigned).raise_for_status().json()['sha256']}").content
    load_pem_public_key(lab.get("/signing-key")["pem"].encode()).verify(signed[-64:], unsigned)
    assert lab.get("/audit")["items"][0]["action"] == "sign_manifest"
    # A recording's signature is of such a digest.
    assert sign(hashlib.sha512(b"a recording").digest()).status_code == 422

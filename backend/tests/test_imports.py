# SPDX-License-Identifier: Apache-2.0
"""Files uploaded to a real server, previewed, corrected and imported."""

import gzip
import json
import os
import subprocess
import sys

import pytest

TABLE = b"time;Strom\n0;250,0\n1000;750,0\n2000;500,0\n"
OPTIONS = {
    "columns": [{"column": 2, "role": "current", "unit": "mA", "rail": "cpu"}],
    "time_unit": "ms",
    "voltage_v": 4,
}


@pytest.fixture(scope="module")
def lab(open_lab, tmp_path_factory):
    home = tmp_path_factory.mktemp("imports")
    with open_lab(home, max_upload_bytes=50_000, max_unpacked_bytes=100_000) as lab:
        yield lab


def ask(lab, path, content, marks=None, **options):
    body = {"blob": lab.upload(content), "name": "bench.csv", "options": options}
    return lab.admin.post(path, json=body | {"marks_blob": marks and lab.upload(marks)})


def test_a_preview_says_what_to_supply_and_takes_corrections(lab):
    preview = ask(lab, "/imports/preview", TABLE).raise_for_status().json()
    assert preview["rows"] == [["0", "250,0"], ["1000", "750,0"], ["2000", "500,0"]]
    assert [(c["role"], c["unit"]) for c in preview["columns"]] == [
        ("time", None),
        ("current", None),
    ]
    assert [(p["line"], p["message"]) for p in preview["problems"]] == [
        (1, "'Strom' has no unit."),
        (1, "'time' has no unit."),
    ]
    preview = ask(lab, "/imports/preview", TABLE, b"[[0, 1]]", **OPTIONS).json()
    assert (preview["problems"], preview["rails"], preview["windows"]) == ([], ["cpu"], 1)
    assert [column["chosen"] for column in preview["columns"]] == [False, True]
    assert preview["time_basis"] == "'time' in ms"


def test_an_import_is_announced_listed_and_measured(lab):
    marks = b"name,start (s),end (s),operations\nwork,0,2,10\n"
    with lab.socket("/changes") as changes:
        listing = ask(lab, "/imports", TABLE, marks, **OPTIONS).raise_for_status().json()
        while "traces" not in [change["topic"] for change in json.loads(changes.recv(10))]:
            pass
    assert (listing["origin"], listing["samples"], listing["run"]) == ("imported", 3, None)
    assert listing in lab.get("/traces", imported=True)["items"]
    assert lab.admin.get(f"/blobs/{listing['source_sha256']}").content == TABLE
    [work] = lab.get(f"/traces/{listing['id']}/phases")
    assert work["total"]["operation_energy_j"] == pytest.approx(0.45)


def test_a_refused_import_leaves_nothing(lab):
    before = lab.get("/traces")["total"]
    answer = ask(lab, "/imports", TABLE + b"3000;oops\n4000;1\n", **OPTIONS)
    assert answer.status_code == 422
    assert answer.json()["message"].startswith("bench.csv, line 5: 'oops' under 'Strom'")
    answer = ask(lab, "/imports", gzip.compress(TABLE + b"2000;1\n" * 20_000), **OPTIONS)
    assert "limit of 100,000 bytes" in answer.json()["message"]
    missing = lab.admin.post("/imports", json={"blob": "0" * 64, "name": "x"})
    assert missing.json()["problems"][0]["path"] == ["blob"]
    assert lab.worker.post("/imports", json={"blob": "0" * 64, "name": "x"}).status_code == 403
    assert lab.get("/traces")["total"] == before
    assert not list(lab.settings.home.glob("import-*"))


def test_the_command_line_imports_to_the_configured_lab(lab, tmp_path):
    token = lab.admin.headers["Authorization"].removeprefix("Bearer ")
    env = {**os.environ, "BOARDYARD_URL": lab.url, "BOARDYARD_TOKEN": token}

    def run(content):
        (tmp_path / "a.csv").write_text(content)
        command = [sys.executable, "-m", "boardyard", "trace", "import", "a.csv", "--rate=1"]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    done = run("power (W)\n1\n-3\n")
    assert "Warning: The power of main is negative" in done.stderr
    assert lab.get(f"/traces/{int(done.stdout)}/listing")["name"] == "a.csv"
    done = run("power (W)\n" + "1\n" * 30_000)
    assert done.returncode == 2
    assert "a.csv: It is larger than the lab's limit of 50,000 bytes" in done.stderr

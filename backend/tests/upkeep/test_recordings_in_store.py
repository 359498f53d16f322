# SPDX-License-Identifier: Apache-2.0
"""Recordings, devices and the signing key through clean-up, backup and restore."""

from e2e.harness import recordings as made_up


def upload(work, path):
    done = work.command("recording", "upload", path)
    assert done.returncode == 0, done.stderr
    return int(done.stdout)


def test_clean_up_counts_recordings_and_spares_a_pinned_one(work, tmp_path):
    lab = work.lab
    logs = [made_up.mmc_log(tmp_path / f"{seed}.txt", seed=seed) for seed in (1, 2)]
    kept, doomed = (upload(work, log) for log in logs)
    sizes = [each["size"] for each in lab.get("/recordings")["items"]]
    stored = sum(sizes) + sum(log.stat().st_size for log in logs)
    assert lab.get("/storage")["stored_bytes"]["recording"] == stored
    assert f"recording {kept}, 1.txt".encode() in work.command("pin", "recording", kept).stdout
    assert lab.get(f"/recordings/{kept}/diff/{doomed}")["same"]
    work.let_days_pass(2)
    assert b"remove 1 imported recording (" in work.command("cleanup", "--older-than", "1d").stdout
    [removal] = work.apply(work.preview(older_than_days=1))["removals"]
    assert (removal["kind"], removal["id"]) == ("recording", str(doomed))
    assert [work.has(log.read_bytes()) for log in logs] == [True, False]
    assert "Clean-up removed 2.txt" in lab.admin.get(f"/recordings/{doomed}/events").text
    assert lab.get(f"/recordings/{kept}/events")["total"]


def test_a_restored_lab_has_its_key_its_devices_and_its_recordings(open_work, boardyard, tmp_path):
    paths = ("/signing-key", "/devices/uart", "/recordings", "/recordings/1/statistics")
    (device := tmp_path / "u.yaml").write_text("name: uart\nblocks: {regs: {size: 16}}")
    first, second = ({"home": tmp_path / name, "database_url": None} for name in "ab")
    with open_work(**first) as work:
        folder = made_up.mali_folder(tmp_path / "net")
        done = work.command("recording", "upload", folder, "--device", device)
        assert done.stdout == b"1\n", done.stderr
        seen = [work.lab.get(path) for path in paths]
        assert boardyard("backup", tmp_path / "lab.tar", **first).returncode == 0
    with open_work(**second) as work:
        assert work.lab.get("/signing-key") != seen[0]
    assert boardyard("restore", tmp_path / "lab.tar", "--replace", **second).returncode == 0
    with open_work(**second) as work:
        assert [work.lab.get(path) for path in paths] == seen
        assert work.lab.settings.signing_key_file.stat().st_mode & 0o777 == 0o600

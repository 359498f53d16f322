# SPDX-License-Identifier: Apache-2.0
import json

import pytest

from boardyard.storage.arguments import cleanup_rules
from boardyard_schemas.problems import BadInputError


def test_pinning_cleaning_up_and_exporting_what_is_left(lab, work, tmp_path):
    def run(*arguments):
        done = work.command(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode() + done.stderr

    spent, kept = work.campaign("spent", output=b"output"), work.campaign("kept")
    assert run("pin", "campaign", "kept") == f"Pinned campaign {kept}, kept.\n"
    assert "Nothing was changed" in run("cleanup", "--quota=0")
    assert work.artifacts(spent)
    said = run("cleanup", "--older-than=0d", "--standing", "--yes")
    assert f"files of campaign {spent}" in said
    assert "Removed the files of 1 campaign" in said
    assert (work.artifacts(spent), len(work.artifacts(kept))) == ({}, 1)
    assert "removes what is older than 0 days" in run("storage")

    assert "removed 2 files" in run("export", "spent", "--artifacts", "--out", tmp_path / "out")
    removed = json.loads((tmp_path / "out/removed.json").read_text())
    assert [file["name"] for file in removed] == ["out.bin", "b1.trace"]
    assert "energy,1" in (tmp_path / "out/runs.csv").read_text()
    run("unpin", "campaign", kept)
    assert lab.get("/pins") == []


@pytest.mark.parametrize(
    ("age", "days", "size", "count"),
    [
        ("30", 30, "0", 0),
        ("12h", 0.5, "1.5GB", 1_500_000_000),
        ("2 Weeks", 14, "200 GiB", 200 << 30),
        ("1y", 365, "5m", 5_000_000),
        ("1.5d", 1.5, "1Ti", 1 << 40),
    ],
)
def test_ages_and_sizes_read_as_people_write_them(age, days, size, count):
    rules = cleanup_rules(age, size, 365)
    assert (rules.older_than_days, rules.quota_bytes) == (days, count)


@pytest.mark.parametrize(
    ("age", "size"),
    [
        ("6m", None),
        ("-1", None),
        ("999y", None),
        (None, "200"),
        (None, "1,5GB"),
        (None, "9999999TB"),
    ],
)
def test_an_unclear_age_or_size_is_refused(age, size):
    with pytest.raises(BadInputError, match="Give one such as"):
        cleanup_rules(age, size, 365)

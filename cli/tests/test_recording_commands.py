# SPDX-License-Identifier: Apache-2.0
"""`boardyard recording`, through its own entry point."""

import json
from pathlib import Path

import pytest
from e2e.harness import recordings as made_up
from e2e.harness.templates import request_template

import boardyard as api
from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind, SpanKind

MMIOTRACE = """VERSION 20070824
MAP 1.000000 1 0xfe000000 0xffff0000 0x1000 0x0 0
W 4 1.000010 1 0xfe000004 0x41 0x0 0
"""


@pytest.fixture
def recording(command_group):
    made_up.mmc_log(Path("a.txt"), seed=1)
    made_up.template(Path("template.rec"))
    return command_group("recording")


def printed(result, expected_status=0):
    status, out, err = result
    assert status == expected_status, err or out
    return out


def test_the_json_has_the_summary_on_top_and_each_option_adds_a_key(recording):
    log = Path("a.txt").read_text()
    plain = json.loads(printed(recording("inspect a.txt --json")))
    assert (plain["format"], plain["requests"], plain["jobs"]) == ("mmc-ftrace", 4, 0)
    assert (plain["reads"], plain["writes"]) == (log.count(": read:"), log.count(": write:"))
    assert plain["signature"]["state"] == "unsigned"
    options = "--events --event 1 --job 2 --registers --memory --template"
    more = json.loads(printed(recording(f"inspect a.txt --json {options}")))
    assert plain.items() < more.items()
    added = {"rows", "event", "job", "statistics", "address_space", "template"}
    assert more.keys() - plain.keys() == added
    assert more["job"]["span"]["number"] == 2


def test_a_list_of_events_runs_over_pages_and_says_how_to_go_on(recording):
    made_up.mmc_log(Path("long.txt"), requests=80)
    found = json.loads(printed(recording("inspect long.txt --unfold --first 3 --limit 700 --json")))
    assert [event["index"] for event in found["rows"]["events"]] == list(range(3, 703))
    _, row, last = printed(recording("inspect a.txt --filter reg:SDARG --limit 1")).splitlines()
    assert "SDARG" in row
    assert last.endswith(f"--first {int(row.split()[0]) + 1}.")


def test_a_person_finds_a_job_its_descriptor_and_the_bytes_there(recording):
    made_up.mali_folder(Path("net"), jobs=3, garbage_job=2)
    assert "3 jobs" in printed(recording("inspect net"))
    assert "is garbage" in printed(recording("inspect net --job 2"))
    address = printed(recording("inspect net --job 1")).partition("descriptor at ")[2].split()[0]
    rows = printed(recording(f"inspect net --memory {address} --size 32")).splitlines()
    assert [int(row.split()[0], 16) for row in rows] == [int(address, 16), int(address, 16) + 16]
    assert int(rows[1].split()[1], 16) >> 1 == 4  # a compute job
    assert "Requires" in printed(recording("inspect template.rec"))


def test_a_diff_names_the_line_that_was_changed(recording):
    lines = made_up.mmc_log(Path("b.txt"), seed=2).read_text().splitlines()
    assert "Ignored: " in printed(recording("diff a.txt b.txt"))
    printed(recording("diff a.txt b.txt --exact"), 1)
    at = [number for number, line in enumerate(lines) if "write:SDHBLC" in line][2]
    lines[at] = f"{lines[at][:-8]}00000777"
    Path("b.txt").write_text("\n".join(lines) + "\n")
    shown = printed(recording("diff a.txt b.txt"), 1)
    assert f"B: b.txt, line {at + 1} " in shown
    [marked] = [line for line in shown.splitlines() if line.startswith("!")]
    assert "write SDHBLC 0x00000777" in marked
    found = json.loads(printed(recording("diff a.txt b.txt --json"), 1))
    assert (found["same"], found["lines"]["b"]) == (False, at + 1)
    printed(recording("diff a.txt b.txt --ignore SDHBLC"))
    assert api.diff_recordings(api.open_recording("a.txt"), "b.txt", ignore="SDHBLC").diff().same


def test_verify_passes_only_what_one_of_the_keys_signed(recording):
    ours, theirs = (printed(recording(f"keygen {name}")).strip() for name in ("ours", "theirs"))
    assert Path("ours").stat().st_mode & 0o777 == 0o600
    printed(recording("convert a.txt a.rec"))
    printed(recording("verify a.rec"))
    printed(recording("verify a.rec --key ours.pub"), 1)
    printed(recording("sign a.rec --key ours"))
    assert "trusted key" in printed(recording(f"verify a.rec --key {theirs} --key ours.pub"))
    found = json.loads(printed(recording("verify a.rec --key theirs.pub --json"), 1))
    assert (found["passed"], found["sound"], found["signature"]["key"]) == (False, True, ours)
    printed(recording("diff a.txt a.rec --exact"))
    signed = Path("a.rec").read_bytes()
    Path("a.rec").write_bytes(signed[:-1] + bytes([signed[-1] ^ 1]))
    assert "INVALID" in printed(recording("verify a.rec"), 1)
    assert "changed since" in recording("sign a.rec --key ours")[2]


@pytest.mark.parametrize(
    "given", ["my maps/u@1.yaml@0xfe000000", "my maps/u@1.yaml/regs@0xfe000000"]
)
def test_a_device_may_be_a_file(recording, given):
    Path("my maps").mkdir()
    Path("my maps/u@1.yaml").write_text("name: u\nblocks: {regs: {size: 16, registers: {DATA: 4}}}")
    Path("io.log").write_text(MMIOTRACE)
    assert "DATA" in printed(recording("inspect io.log --events --device", given))
    assert "DATA" in printed(recording("devices", "my maps/u@1.yaml"))
    assert "bcm2835-sdhost" in printed(recording("devices"))


def test_a_recordings_text_stays_text(recording):
    text = "[red]\x1b[2J\x9b\u202e\nforged"
    for name, last in (("odd.rec", "a"), ("other.rec", "b")):
        builder = RecordingBuilder(text, "log", text, Origin.MODELLED)
        builder.draft.describe("warning", text)
        builder.parameter(text, 1)
        builder.event(
            Kind.WRITE, bank=builder.bank(text + last, None, 8), source=builder.source(text)
        )
        builder.span(SpanKind.JOB, text, 0, builder.mark(text))
        builder.save(Path(name))
    asked = "inspect odd.rec --events --event 0 --job 1 --registers --template"
    for line in ("inspect odd.rec", asked, "diff odd.rec other.rec"):
        lines = recording(line)[1].split("\n")
        assert any("[red]" in each for each in lines)
        assert all(each.isprintable() and not each.startswith("forged") for each in lines)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("inspect cut.rec", "cut.rec: At offset 200"),
        ("verify cut.rec", "cut.rec: At offset 200"),
        ("diff a.txt cut.rec", "cut.rec: At offset 200"),
        ("diff a.txt absent", "does not exist"),
        ("inspect a.txt --job 5", "a.txt, --job: The recording has 4 requests. Give 1 to 4."),
        ("inspect a.txt --events --event 99999", "no event 99999"),
        ("inspect a.txt --memory there", "'there' is no address"),
        ("inspect a.txt template.rec", "one argument too many"),
        ("inspect a.txt --size 4", "need an address"),
        ("inspect a.txt --device absent.svd@0x10", "absent.svd: There is no such file"),
        ("verify a.txt --key 12ab", "12ab: The key cannot be read"),
        ("convert a.txt template.rec", "exists already"),
        ("convert template.rec template.rec --force", "the file being read"),
        ("convert a.txt a.csv", "End it with .rec"),
        ("convert cut.rec template.rec --force", "At offset 200"),
        ("sign a.txt --key a.txt", "Give --out"),
        ("sign template.rec --key a.txt", "no Ed25519 private key"),
        ("keygen a.txt", "never replaced"),
        ("devices v3", "Did you mean 'v3d'?"),
        ("upload .", "has no gr_io_history"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(recording, line, words):
    Path("cut.rec").write_bytes(Path("template.rec").read_bytes()[:200])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = recording(line)
    assert (status, out) == (2, "")
    assert words in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_coverage_of_files(recording):
    for blocks in (1, 8):
        request_template(False, blocks).save(Path(f"{blocks}.rec"))
    status, out, _ = recording("coverage 1.rec 8.rec")
    assert status == 0
    assert "2 to 7  uncovered" in out
    assert "sector 0 to 8,191 (100% of 8,192)" in out
    [group] = json.loads(recording("coverage 1.rec 8.rec --json")[1])["groups"]
    assert [cell["state"] for cell in group["cells"]] == ["covered", "uncovered", "covered"]
    asked = ("write=0 blocks=8 sector=8184", "write=0 blocks=8 sector=8185", "write=0")
    assert [recording("coverage 8.rec --request", words)[0] for words in asked] == [0, 1, 2]
    assert [recording(f"coverage {name}")[0] for name in ("a.txt", "absent.rec")] == [2, 2]

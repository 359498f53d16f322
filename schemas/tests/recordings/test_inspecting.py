# SPDX-License-Identifier: Apache-2.0
import struct
from collections import Counter

import pytest
from e2e.harness import recordings
from e2e.harness.recordings import CODE, DATA, DESCRIPTORS

from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.inspecting import selection
from boardyard_schemas.recordings.layout import Kind, Role
from boardyard_schemas.recordings.models import EventFilter

ALL = EventFilter(unfold=True)


@pytest.fixture
def mmc(tmp_path, inspect, monkeypatch):
    monkeypatch.setattr(selection, "_BLOCK", 64)
    return inspect(recordings.mmc_log(tmp_path / "mmc.txt", requests=15))


@pytest.fixture
def template(tmp_path, inspect):
    return inspect(recordings.template(tmp_path / "template.rec"))


def value(event):
    return int(event.value, 16) if event.value else None


@pytest.mark.parametrize(
    ("wanted", "holds"),
    [
        ({}, lambda e: True),
        ({"kinds": ["poll", "mark"]}, lambda e: e.kind in ("poll", "mark")),
        ({"first": 63, "last": 200}, lambda e: 63 <= e.index <= 200),
        ({"q": "sdhb"}, lambda e: e.target.startswith("SDHB")),
        ({"q": "reg:sdcmd -write"}, lambda e: e.target == "SDCMD" and e.kind != "write"),
        ({"q": "sdhost+0x4"}, lambda e: e.target == "SDARG"),
        ({"q": "0x50"}, lambda e: e.target == "SDHBLC" or value(e) == 0x50),
        ({"q": "0x808"}, lambda e: value(e) == 0x808 or "0x808" in e.text),
        ({"q": "SDARG=2056"}, lambda e: (e.target, value(e)) == ("SDARG", 2056)),
        ({"q": "cmd=Set_Block_Count"}, lambda e: e.target == "SDCMD" and value(e) & 63 == 23),
        ({"q": "SDCMD.NEW_FLAG=1 -CMD=23"}, lambda e: value(e) == 0x8052),
        ({"q": "transfer_pio"}, lambda e: e.target == "SDDATA"),
        ({"q": "interrupt write"}, lambda e: value(e) == 0x701),
        ({"q": "end cmd18"}, lambda e: e.text == "mmc0: end CMD18"),
        (
            {"q": "write -0x1 -0x2 -0x3 -0x5 -0x6 -0x7 -0x8"},
            lambda e: e.kind == "write" and value(e) != 8,
        ),
    ],
)
@pytest.mark.parametrize("unfold", [False, True])
def test_a_filter_pages_and_finds_the_rows_that_it_should(mmc, wanted, holds, unfold):
    everything = mmc.events(ALL, limit=1000).events
    assert [event.index for event in everything] == list(range(mmc.summary().events))
    rows = [e.index for e in everything if holds(e) and (unfold or not e.repeat)]
    assert rows
    wanted = EventFilter(**wanted, unfold=unfold)
    for offset in (0, 7, len(rows) - 1, len(rows), 10**9):
        page = mmc.events(wanted, offset, 70)
        assert (page.total, [e.index for e in page.events]) == (len(rows), rows[offset:][:70])
    for index in range(0, len(everything), 13):
        expected = next((row for row in rows if row >= index), rows[-1])
        position = mmc.locate(index, wanted)
        assert (position.index, position.row) == (expected, rows.index(expected))


def test_a_search_goes_both_ways_and_round_the_ends(mmc):
    writes = EventFilter(kinds=["write"])
    rows = mmc.events(writes, limit=500).events
    found = [event.index for event in rows if event.target == "SDHBLC"]

    def search(start, backwards=False):
        position = mmc.search("sdhblc", writes, start, backwards)
        assert (rows[position.row].index, position.matches) == (position.index, 15)
        return position.index

    assert [search(at) for at in (0, found[3], found[3] + 1, found[-1] + 1)] == [
        found[n] for n in (0, 3, 4, 0)
    ]
    assert [search(at, True) for at in (0, found[3], found[3] - 1)] == [
        found[n] for n in (-1, 3, 2)
    ]
    assert mmc.search("nothing", writes).matches == 0


def test_a_wrong_question_says_what_to_do(mmc):
    with pytest.raises(BadInputError, match="Did you mean 'SET_BLOCK_COUNT'"):
        mmc.events(EventFilter(q="CMD=SET_BLOCK_CONT"))
    with pytest.raises(BadInputError, match="over 8 words"):
        mmc.events(EventFilter(q="a " * 9))
    with pytest.raises(BadInputError, match="no event 9999"):
        mmc.event(9999)


def test_statistics_count_what_the_driver_did(mmc):
    done = [step[2:] for step in recordings.mmc_steps(15) if len(step) == 5]
    registers = mmc.statistics().registers
    assert {register.name for register in registers} == {name for _, name, _ in done}
    for register in registers:
        ways = Counter(way for way, name, _ in done if name == register.name)
        values = Counter(value for _, name, value in done if name == register.name)
        assert (register.reads, register.writes) == (ways["read"], ways["write"])
        assert register.distinct_values == len(values)
        assert register.commonest[0][1] == max(values.values())
        assert all(values[int(value, 16)] == count for value, count in register.commonest)
    waits = mmc.spans("wait", limit=500).spans
    assert registers[0].waited_ns == sum(span.duration_ns for span in waits) > 0


@pytest.mark.parametrize("pixels", [1, 7, 4000])
@pytest.mark.parametrize("window", [(None, None), (600_000, 3_000_000), (200_000, 200_010)])
def test_the_timeline_loses_no_span_and_no_event(mmc, pixels, window):
    timeline = mmc.timeline(*window, pixels)
    times = [event.time_ns for event in mmc.events(ALL, limit=1000).events]
    assert sum(timeline.density) == sum(timeline.start <= t <= timeline.end for t in times)
    assert [lane.kind for lane in timeline.lanes] == ["request", "interrupt", "wait"]
    for lane in timeline.lanes:
        spans = [(s.start_ns, s.start_ns + s.duration_ns) for s in mmc.spans(lane.kind).spans]
        seen = [span for span in spans if span[0] <= timeline.end and span[1] >= timeline.start]
        assert sum(bar.count for bar in lane.bars) == len(seen)
        assert all(any(b.start <= start and end <= b.end for b in lane.bars) for start, end in seen)


def test_a_garbage_descriptor_is_shown_and_the_rest_opens(tmp_path, inspect):
    mali = inspect(recordings.mali_folder(tmp_path / "mali", garbage_job=2))
    jobs = [mali.job(span.id) for span in mali.spans("job").spans]
    assert [[int(d.address, 16) - DESCRIPTORS for d in job.descriptors] for job in jobs] == [
        [0, 64],
        [128],
        [256, 320],
    ]
    assert [bool(job.descriptors[0].garbage) for job in jobs] == [False, True, False]
    meanings = [field.meaning for word in jobs[0].descriptors[1].words for field in word.fields]
    assert "COMPUTE" in meanings
    assert {word.name: word.value for word in jobs[2].settings}["JS_HEAD_NEXT_LO"] == "0xb0000100"
    verdict = mali.verdict()
    assert verdict.sound
    assert [(f.severity, f.event) for f in verdict.findings] == [("warning", jobs[1].span.first)]


@pytest.mark.parametrize(
    ("following", "said"),
    [
        (DESCRIPTORS, "comes round"),
        (DATA, "No memory was dumped"),
        (2**64 - 8, "No memory"),
        (DESCRIPTORS + 4, "no multiple"),
    ],
)
def test_a_chain_that_goes_astray_ends_in_garbage(tmp_path, inspect, following, said):
    folder = recordings.mali_folder(tmp_path / "mali", jobs=1)
    data = bytearray((folder / "gr_mem_contents").read_bytes())
    struct.pack_into("<Q", data, data.index(struct.pack("<Q", DESCRIPTORS + 64)), following)
    (folder / "gr_mem_contents").write_bytes(data)
    mali = inspect(folder)
    first, second = mali.job(mali.spans("job").spans[0].id).descriptors
    assert first.garbage is None
    assert said in second.garbage


def test_the_address_space_says_what_each_region_holds(tmp_path, inspect):
    mali = inspect(recordings.mali_folder(tmp_path / "mali"))
    space = mali.address_space()
    assert [
        (int(r.address, 16), r.permissions, r.dumped_bytes, r.holds) for r in space.regions
    ] == [
        (CODE, "r-x", 4096, ["code"]),
        (DESCRIPTORS, "rw-", 4096, ["job descriptors"]),
        (DATA, "rw-", 0, ["input", "output"]),
    ]
    assert [(b.role, b.size) for b in space.buffers] == [
        ("synced", 512),
        ("input", 3136),
        ("output", 40),
    ]
    assert mali.memory(CODE - 2, 6).data == [None, None, *b"made"]
    assert mali.memory(CODE + 4095, 2).data == [7, None]


def gpurip():
    return RecordingBuilder("made", "gpurip", "v3d", Origin.MODELLED)


def test_memory_is_as_the_uploads_so_far_left_it(inspect):
    built = gpurip()
    built.event(Kind.MAP, 0x1000, extent=0x2000)
    first = built.upload(0x1000, b"aaaa")
    second = built.upload(0x1002, b"bbbb")
    built.event(Kind.UNMAP, 0x1000)
    built.event(Kind.MAP, 0x1000, extent=0x1000)
    built.upload(0x1001, b"c")
    inspector = inspect(built.to_bytes())

    def text(at):
        return bytes(byte or 46 for byte in inspector.memory(0x1000, 7, at).data)

    assert [text(at) for at in (0, first, second, None)] == [
        b".......",
        b"aaaa...",
        b"aabbbb.",
        b".c.....",
    ]
    space = inspector.address_space()
    assert [(r.unmapped_by, r.dumped_bytes) for r in space.regions] == [(3, 6), (None, 1)]
    assert space.peak_bytes == 0x2000
    assert inspector.verdict().findings == []


def test_a_template_shows_what_each_value_depends_on(template):
    described = template.template()
    assert [(p.name, p.recorded, p.used_by) for p in described.parameters] == [
        ("sector", "0x800", [8]),
        ("blocks", "0x8", [0, 3, 7, 13]),
    ]
    assert [(c.text, c.holds) for c in described.constraints] == [
        ("(blocks >= 1) && (blocks <= 8)", True),
        ("(sector % 8) == 0", True),
    ]
    address, value = template.event(2).formulas
    assert (address.text, address.recorded) == ("control + 8", "0xc1002008")
    assert [(v.name, v.event) for v in value.depends_on] == [("page", 0), ("blocks", None)]
    assert template.event(6).action == "status = read(SDHSTS, (status & 0xf8) == 0, 4)"
    assert template.event(8).event.source.line == 640
    assert (template.timeline().axis, template.verdict().findings) == ("events", [])


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda b: b.upload(0x1FFF, b"ab"), "not mapped"),
        (lambda b: b.event(Kind.MAP, 0, extent=0x1001), "overlaps"),
        (lambda b: b.event(Kind.UNMAP, 0x1800), "was not mapped"),
        (lambda b: b.event(Kind.UPLOAD, 0x1000, extent=4), "is missing"),
        (lambda b: b.event(Kind.WRITE, 0x3FF0, bank=b.bank("core", "v3d", 0x4000)), "no register"),
        (
            lambda b: b.event(Kind.COPY_IN, 0x1000, 1, 8, link=b.buffer("x", Role.INPUT, 8)),
            "past the end",
        ),
        (
            lambda b: b.event(Kind.COPY_OUT, 0x1000, 0, 8, link=b.buffer("x", Role.INPUT)),
            "an input",
        ),
        (lambda b: b.event(Kind.RANDOM, yields=("r", 1), constraint="r > 1"), "own constraint"),
        (lambda b: b.event(Kind.DELAY, value="1 / (n - 4)"), "divides by 0"),
        (lambda b: b.require("n > 4"), "break n > 4"),
        (lambda b: (b.event(Kind.RANDOM, yields=("r", 1)), b.require("r")), "an event's result"),
    ],
)
def test_a_recording_that_cannot_be_replayed_is_unsound(inspect, mistake, said):
    built = gpurip()
    built.parameter("n", 4)
    built.event(Kind.MAP, 0x1000, extent=0x1000)
    mistake(built)
    verdict = inspect(built.to_bytes()).verdict()
    assert not verdict.sound
    assert [said in finding.message for finding in verdict.findings] == [True]


def test_a_variable_used_too_soon_and_a_broken_dump_are_errors(inspect):
    built = gpurip()
    built.event(Kind.MAP, 0, extent=0x1000)
    built.upload(0, bytes(999))
    built.event(Kind.RANDOM, extent=4, yields=("r", 1))
    built.event(Kind.DELAY, value="r")
    built.to_bytes()
    draft = built.draft
    draft.events[["flags", "value"]][2] = draft.events[["flags", "value"]][3]
    draft._packed[0] = 0xFF
    findings = inspect(b"".join(draft.pieces())).verdict().findings
    assert [(f.severity, f.event) for f in findings] == [("error", None), ("error", 2)]
    assert "dump 1 does not unpack" in findings[0].message
    assert "used before" in findings[1].message


def test_a_recording_with_no_events_answers_everything(inspect):
    empty = inspect(gpurip().to_bytes())
    assert empty.summary().events == empty.events().total == empty.statistics().total == 0
    assert empty.timeline().lanes == empty.address_space().regions == empty.verdict().findings == []
    assert empty.search("x").index is None

# SPDX-License-Identifier: Apache-2.0
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.enigma.segments import NEWEST, Operation, Trace
from boardyard_workers.experiments.enigma.shadow import Shadow, writing
from boardyard_workers.experiments.enigma.trace_files import (
    MOST_BYTES,
    check_playable,
    read_trace,
    write_trace,
)

FILES = [{"name": "données", "size": 100}, {"name": "journal", "size": None}]
GOOD = {
    "version": 1,
    "files": FILES,
    "segments": [
        [["read", 0, 90, 10], ["write", 0, 0, 5, True]],
        [],
        [["create", 1], ["write", 1, 0, 7], ["sync", 1], ["remove", 1]],
    ],
}


def with_segment(*operations):
    return json.dumps({**GOOD, "segments": [*GOOD["segments"], operations]})


def test_what_is_written_is_the_documented_form_and_reads_back(tmp_path):
    write_trace(Trace(**GOOD), tmp_path / "t")
    assert json.loads((tmp_path / "t").read_text()) == GOOD
    assert read_trace(tmp_path / "t").segments[0][1] == Operation("write", 0, 0, 5, from_end=True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_as_people_save_it(tmp_path, encoding):
    text = json.dumps(GOOD, indent="\t", ensure_ascii=False)
    (tmp_path / "t").write_text(text, encoding, newline="\r\n")
    assert read_trace(tmp_path / "t") == Trace(**GOOD)


BAD = {
    "line 2: This is not JSON": '{"files":\n[,',
    "no 'segments'": "[]",
    "nested too deeply": "[" * 100_000,
    "larger than 16 MiB": " " * (MOST_BYTES + 1),
    "version: This should be 1": json.dumps({**GOOD, "version": 2}),
    "segments: .*two": json.dumps({**GOOD, "segments": [[]]}),
    r"segments\[3\]\[0\]\[0\]: .*'read'": with_segment(["seek", 0]),
    "131072": with_segment(["read", 0, 0, 131_073]),
    "moves no bytes": with_segment(["read", 0]),
    "has no offset": with_segment(["sync", 0, 4]),
    "file 2, which is not listed": with_segment(["sync", 2]),
    "file 1, which is not there": with_segment(["sync", 1]),
    "file 255, which is not there": with_segment(["sync", NEWEST]),
    "outside file 0, of 100 bytes": with_segment(["read", 0, 101, 1, True]),
    r"segments\[0\]\[0\]: .* of 0 bytes once another": with_segment(["create", 0]),
    "not there once another": with_segment(["remove", 0]),
    "can take the number of file 0": with_segment(["remove", 0], ["create", NEWEST], ["create", 0]),
    "can take the number of file 1": with_segment(["create", NEWEST], ["create", 1]),
}


@pytest.mark.parametrize("complaint", BAD)
def test_a_bad_file_gets_one_message_with_its_name(tmp_path, complaint):
    (tmp_path / "mine.json").write_text(BAD[complaint])
    with pytest.raises(BadInputError, match=f"mine.json.*{complaint}") as raised:
        read_trace(tmp_path / "mine.json")
    assert len(raised.value.problems) == 1


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(BadInputError, match="Cannot read it"):
        read_trace(tmp_path / "none")


files = st.sampled_from([0, 0, 0, 1, NEWEST])
offsets = st.sampled_from([0, 0, 50, 100, 150])
any_operation = st.tuples(st.sampled_from(["create", "create", "remove"]), files) | st.tuples(
    st.sampled_from(["read", "write"]), files, offsets, st.just(60), st.booleans()
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.lists(any_operation, max_size=3), min_size=2, max_size=3))
def test_what_passes_the_check_plays_in_any_order(segments):
    trace = Trace(files=FILES, segments=segments)
    try:
        check_playable(trace)
    except BadInputError:
        return
    shadow = Shadow(bytes(16))
    for segment in [writing(0, 100), *random.Random(1).choices(trace.segments, k=20)]:
        shadow.play(shadow.stamped(segment))
    assert shadow.most_blocks >= 1

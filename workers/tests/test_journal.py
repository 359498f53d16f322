# SPDX-License-Identifier: Apache-2.0
import json
import tempfile
from itertools import pairwise
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from boardyard_workers.attempts import journal
from boardyard_workers.attempts.journal import Journal


def logged(pieces):
    with tempfile.TemporaryDirectory() as folder:
        log = Journal(Path(folder, "log"))
        with log.output("console", "b1") as take:
            for piece in pieces:
                take(piece)
        log.close()
        return [json.loads(line)["text"] for line in Path(folder, "log").read_bytes().splitlines()]


def test_console_bytes_become_plain_lines():
    noisy = b"\x1b[1;32mgreen\x1b[0m\r\n\r\ncaf\xc3\xa9 \xff\x00\x07\r\r\nprompt # "
    assert logged([noisy]) == ["green", "", "café \ufffd", "prompt # "]


@given(st.binary(max_size=60), st.lists(st.integers(0, 60)))
def test_it_does_not_matter_how_the_bytes_were_split(data, cuts):
    edges = [0, *sorted(cuts), 60]
    assert logged([data[start:stop] for start, stop in pairwise(edges)]) == logged([data])


def test_an_endless_line_is_wrapped_and_none_of_it_is_lost():
    lines = logged([b"x" * 3000] * 10)
    assert max(map(len, lines)) <= journal.MAX_LINE_CHARACTERS
    assert "".join(lines) == "x" * 30_000


def test_a_full_log_says_so_once(monkeypatch):
    monkeypatch.setattr(journal, "MAX_LOG_BYTES", 1000)
    lines = logged([b"line\n" * 1000])
    assert len(lines) < 30
    assert [line for line in lines if line != "line"] == [lines[-1]]
    assert "dropped" in lines[-1]

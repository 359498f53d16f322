# SPDX-License-Identifier: Apache-2.0
"""Collecting segments from real programs under strace, judged by Linux and by the player's twin."""

import json
import math
import random
import shlex
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.enigma.collecting import (
    Command,
    collect,
    diversity_of,
    read_commands,
)
from boardyard_workers.experiments.enigma.collecting.arranging import arranged
from boardyard_workers.experiments.enigma.collecting.following import Access
from boardyard_workers.experiments.enigma.collecting.strace_log import LogError, calls_in, path_in
from boardyard_workers.experiments.enigma.segments import NEWEST, Operation, Trace
from boardyard_workers.experiments.enigma.shadow import Shadow, writing
from boardyard_workers.experiments.enigma.trace_files import check_playable, read_trace

quick = settings(max_examples=150, deadline=None, derandomize=True)
KIB = 1024


def python(program):
    return shlex.join([sys.executable, "-IS", "-c", f"from os import *\n{program}"])


def collected(folder, *commands):
    trace, warnings = collect([Command(each, n) for n, each in enumerate(commands, 1)], folder)
    check_playable(trace)
    return trace, warnings


def operations(*rows):
    return tuple(Operation(*row) for row in rows)


def sizes(trace):
    return {file.name: file.size for file in trace.files}


# It asks /proc where each call will land, which tells the collector nothing.
WANDERER = r"""
import random
chooser, told = random.Random(1), open("../told", O_WRONLY | O_CREAT | O_APPEND)
def position(fd):
    info = open(f"/proc/self/fdinfo/{fd}", O_RDONLY)
    return int(read(info, 99).split()[1])
def act(fds):
    fd, size, at = chooser.choice(fds), chooser.randint(1, 3000), chooser.randrange(900_000)
    here, data = position(fd), bytearray(size)
    kind, start, moved = chooser.choice([
        lambda: ("read", here, len(read(fd, size))),
        lambda: ("read", here, readv(fd, [data, bytearray(7)])),
        lambda: ("read", at, len(pread(fd, size, at))),
        lambda: ("read", at, preadv(fd, [data], at)),
        lambda: ("write", here, write(fd, data)),
        lambda: ("write", here, writev(fd, [data, data])),
        lambda: ("write", at, pwrite(fd, data, at)),
        lambda: ("write", at, pwritev(fd, [data], at)),
        lambda: ("", lseek(fd, at, SEEK_SET), 0),
        lambda: ("", fds.append(dup(fd)), 0),
        lambda: ("", dup2(fd, chooser.choice(fds)), 0),
        lambda: ("", fds.append(open("data", O_RDWR)), 0),
    ])()
    if moved:
        write(told, f"{kind} {start} {moved}\n".encode())
fds = [open("data", O_RDWR)]
for _ in range(6):
    child = fork()
    if child:
        waitpid(child, 0)
        chooser.random()
    for _ in range(30):
        act(fds)
    if not child:
        _exit(0)
"""


def test_offsets_are_those_of_linux_across_dups_and_forks(tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "data").write_bytes(bytes(2_000_000))
    trace, warnings = collected(folder, python(WANDERER), "true")
    told = [line.split() for line in (tmp_path / "told").read_text().splitlines()]
    assert len(told) > 150
    assert trace.segments == (operations(*((k, 0, int(o), int(n)) for k, o, n in told)), ())
    assert warnings == []


def test_threads_that_open_and_close_at_once_lose_nothing(tmp_path):
    (tmp_path / "data").write_bytes(bytes(100))
    program = """
import threading
def work():
    for _ in range(50):
        fd = open("data", O_RDONLY); read(fd, 30); read(fd, 999); read(fd, 1); close(fd)
for _ in range(4):
    threading.Thread(target=work).start()
"""
    trace, warnings = collected(tmp_path, python(program), "true")
    halves = operations(("read", 0, 0, 30), ("read", 0, 30, 70))
    assert (Counter(trace.segments[0]), warnings) == (dict.fromkeys(halves, 200), [])


def test_a_growing_file_is_written_from_its_end_in_pieces(tmp_path):
    (tmp_path / "log").write_bytes(bytes(1000))
    patch = "fd = open('log', O_RDWR); pwrite(fd, b'x', 1001); pwrite(fd, b'x', 2); fdatasync(fd)"
    big = f"write(open('log', O_WRONLY | O_APPEND | O_DSYNC), bytes({300 * KIB}))"
    trace, _ = collected(tmp_path, "echo abc >>log", python(patch), python(big))
    assert sizes(trace) == {"log": 1000}
    assert trace.segments == (
        operations(("write", 0, 0, 4, True)),
        operations(("write", 0, 3, 1, True), ("write", 0, 2, 1), ("sync", 0)),
        operations(*(("write", 0, 0, n * KIB, True) for n in (128, 128, 44)), ("sync", 0)),
    )


def test_a_file_that_is_left_is_the_newest_and_its_hole_is_filled(tmp_path):
    hole = python("pwrite(open('b', O_WRONLY | O_CREAT), b'xy', 5000)")
    trace, _ = collected(tmp_path, "echo a >a", hole)
    assert trace.files == ()
    assert trace.segments == (
        operations(("create", NEWEST), ("write", NEWEST, 0, 2)),
        operations(("create", NEWEST), ("write", NEWEST, 0, 5000), ("write", NEWEST, 5000, 2)),
    )


def test_passing_files_share_a_number_whatever_their_names_and_folders(tmp_path):
    (tmp_path / "sub").mkdir()
    name = 'sub/a", (é) = 1 <x>\n'
    odd = f"echo a >{shlex.quote(name)}; rm {shlex.quote(name)}"
    trace, _ = collected(tmp_path, odd, "cd sub; echo a >b; unlink b; ls >/dev/null")
    assert sizes(trace) == {name: None}
    assert set(trace.segments) == {operations(("create", 0), ("write", 0, 0, 2), ("remove", 0))}


def test_only_files_below_the_folder_count_and_copies_are_followed(tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "data").write_bytes(bytes(10))
    copy = "copy_file_range(open('data', O_RDONLY), open('../files2', O_WRONLY), 99, 4)"
    trace, _ = collected(folder, "echo a >../files2", python(copy))
    assert trace.segments == ((), operations(("read", 0, 4, 6)))


def test_a_pipe_is_no_file_and_a_name_need_not_be_text(tmp_path):
    pipe = "mkfifo pipe; cat pipe & echo a >pipe; wait"
    trace, warnings = collected(tmp_path, pipe, "n=$(printf 'a\\351'); echo >$n; rm $n")
    assert (sizes(trace), trace.segments[0], warnings) == ({"a?": None}, (), [])


def test_marks_cut_a_command_into_segments(tmp_path):
    marked = 'echo >log; for n in 1 22; do : <"$BOARDYARD_MARK"; echo $n >>log; done'
    trace, _ = collected(tmp_path, marked + '; : <"$BOARDYARD_MARK"; rm log')
    assert sizes(trace) == {"log": 1}
    assert trace.segments == tuple(operations(("write", 0, 0, n, True)) for n in (2, 3))


def test_what_cannot_be_followed_is_said(tmp_path):
    (tmp_path / "data").write_bytes(bytes(100))
    program = """
import mmap
fd = open("data", O_RDWR); mmap.mmap(fd, 0); ftruncate(fd, 50); read(fd, 1)
gone = open("gone", O_RDWR | O_CREAT); unlink("gone"); write(gone, b"x")
"""
    _, warnings = collected(tmp_path, python(program), "echo >new; mv new data")
    assert warnings == [
        "Left out: a call on a file that has no name any more (once, on gone).",
        "Left out: all that goes through mmap (once, on data).",
        "Left out: rename (once, on data).",
        "Left out: truncation to a length other than 0 (once, on data).",
    ]


@pytest.mark.parametrize(
    ("commands", "complaint"),
    [
        (["true", "echo oops >&2; exit 3"], "line 2: .* status 3, and said: oops"),
        (["echo >a"], "needs two segments"),
        (["true", "true"], "No file below"),
        ([': <"$BOARDYARD_MARK"'], "line 1: .* only once"),
        (["true", "dd if=/dev/zero of=a bs=1 count=2048"], "line 2: .* more than 2,048"),
        (["true", "dd if=/dev/zero of=a bs=1 count=1 seek=2G"], "line 2: a has 2 GiB"),
    ],
)
def test_commands_that_make_no_trace_are_refused(tmp_path, commands, complaint):
    with pytest.raises(BadInputError, match=complaint):
        collected(tmp_path, *commands)


@st.composite
def histories(draw):
    """Of a few files, whose lengths also change in ways that are not followed."""
    amounts = st.sampled_from([1, 100, 5000, 70_000, 140_000])
    lengths = draw(st.dictionaries(st.sampled_from("ab"), amounts))
    kinds = st.sampled_from(["read", "write", "write", "create", "remove", "sync", "unseen"])
    steps = st.tuples(kinds, st.sampled_from("aabcd"), st.floats(0, 1.5), amounts)
    history = []
    for stretch in draw(st.lists(st.lists(steps, max_size=8), min_size=2, max_size=5)):
        history.append([])
        for kind, name, where, size in stretch:
            length = lengths.get(name)
            offset = int(where * (length or 0))
            if kind == "unseen":
                lengths[name] = size
            elif kind == "create" or length is None:
                history[-1].append(Access("create", name, length))
                lengths[name] = 0
            elif kind in ("remove", "sync"):
                history[-1].append(Access(kind, name, length))
                if kind == "remove":
                    del lengths[name]
            elif size := size if kind == "write" else max(0, min(size, length - offset)):
                history[-1].append(Access(kind, name, length, offset, size))
                lengths[name] = max(length, offset + size)
    return history


@quick
@given(histories(), st.integers(0, 99))
def test_any_history_plays_in_any_order_and_loses_no_read(history, seed):
    trace = arranged(history, Counter())
    check_playable(trace)
    shadow = Shadow(bytes(16))
    for number, file in enumerate(trace.files):
        if file.size is not None:
            shadow.play(shadow.stamped(writing(number, file.size)))
    for segment in random.Random(seed).choices(trace.segments, k=10):
        shadow.play(shadow.stamped(segment))
    for accesses, segment in zip(history, trace.segments, strict=True):
        was, now = (sum(o.size for o in each if o.kind == "read") for each in (accesses, segment))
        assert was == now


def escaped(path):
    return "".join(f"\\x{byte:02x}" for byte in path.encode())


LOG = f"""\
7  openat(AT_FDCWD<{escaped("/")}>, "{escaped("a")}", O_RDONLY) = 3<{escaped("/a")}>
7  vfork( <unfinished ...>
8  read(3<{escaped("/a")}>,  <unfinished ...>
9  mmap(NULL, 8192, PROT_READ, MAP_PRIVATE, -1, 0) = 0x7f00
8  <... read resumed>""..., 99)     = 12
7  <... vfork resumed>)             = 8
7  unlink("{escaped("b")}") = -1 ENOENT (No such file or directory)
8  read(0,  <unfinished ...>
8  <... read resumed> <unfinished ...>) = ?
8  +++ killed by SIGKILL +++
"""


def test_a_fork_comes_before_its_child_and_failed_calls_are_left_out():
    assert [(c.process, c.name, c.result, c.opened) for c in calls_in(LOG.splitlines())] == [
        (7, "openat", 3, "/a"),
        (7, "vfork", 8, None),
        (9, "mmap", 0x7F00, None),
        (8, "read", 12, None),
    ]


@quick
@given(st.text(min_size=1))
def test_any_name_comes_back(name):
    (call,) = calls_in([f'1 creat("{escaped(name)}", 0666) = 3<{escaped(name)}>(deleted)'])
    assert (path_in(call.arguments[0]), call.arguments[1:], call.opened) == (name, ["0666"], name)


@settings(quick, max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(LOG)), st.integers(0, 30), st.text()), max_size=3))
def test_a_damaged_log_is_read_or_refused(edits):
    text = LOG
    for at, cut, new in edits:
        text = text[:at] + new + text[at + cut :]
    try:
        calls = calls_in(text.splitlines())
    except LogError:
        return
    assert all(call.result >= 0 and f"{call.name}(" in text for call in calls)


def test_diversity_counts_whole_blocks():
    a, also_a, b, c = ([("read", 0, *at)] for at in ((0, 9), (50, 4046), (50, 4047), (4096, 1)))
    files = [{"name": "f", "size": 9000}]
    found = diversity_of(Trace(files=files, segments=[a, also_a, a, b, a, b, c, c]))
    assert (found.segments, found.distinct, found.library) == (8, 3, 4)
    assert math.isclose(found.entropy_bits, 1.5)
    assert (found.unseen_pct, found.held_out_unseen_pct) == (25, 50)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_commands_are_read_as_people_save_them(tmp_path, encoding):
    (tmp_path / "list").write_text("# Keys\n\n cat é \ntrue", encoding, newline="\r\n")
    assert read_commands(tmp_path / "list") == [("cat é", 3), ("true", 4)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("# None\n", "no commands"), ("a\nb \\\nc", "line 2: .* next line"), ("\0", "not text")],
)
def test_a_bad_file_of_commands_is_refused(tmp_path, text, complaint):
    (tmp_path / "list").write_text(text)
    with pytest.raises(BadInputError, match=complaint):
        read_commands(tmp_path / "list")


def test_the_commands_collect_and_summarize(tmp_path):
    def boardyard(line):
        words = [sys.executable, "-m", "boardyard", "segments", *line.split()]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    (tmp_path / "files").mkdir()
    (tmp_path / "list").write_text("echo >a\necho >b; mv b c\n")
    done = boardyard("collect list --folder files --out mine.json")
    assert done.returncode == 0, done.stderr
    assert "Warning: Left out: rename" in done.stderr
    assert "0.00 bits" in done.stdout
    assert len(read_trace(tmp_path / "mine.json").segments) == 2
    assert json.loads(boardyard("summarize mine.json --json").stdout)["distinct"] == 1
    again = boardyard("collect list --folder files --out mine.json")
    assert (again.returncode, "exists already" in again.stderr) == (2, True)

# SPDX-License-Identifier: Apache-2.0
import subprocess
import time

import pytest

from boardyard_lab.runner import Artifact, Mark, Metric, Sample


def board_now_ns():
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)


def test_phase_brackets_its_command_and_passes_on_the_status(sh):
    before = board_now_ns()
    assert sh("boardyard phase nap sh -c 'sleep 0.1; boardyard mark woke; exit 5'") == 5
    begin, woke, end = sh.events
    assert [(m.kind, m.name) for m in sh.events] == [
        ("begin", "nap"),
        ("instant", "woke"),
        ("end", "nap"),
    ]
    assert before < begin.board_ns < woke.board_ns - 90_000_000
    assert woke.board_ns < end.board_ns < board_now_ns()


def test_phase_ends_even_if_its_command_is_missing(sh):
    assert sh("boardyard phase p no-such-program") == 127
    assert [mark.kind for mark in sh.of(Mark)] == ["begin", "end"]
    assert b"cannot run no-such-program" in sh.output("stderr")


def test_an_end_says_how_many_operations_its_phase_held(sh):
    fifo = "echo end c 999999999999999 >$BOARDYARD_REPORT"
    assert (
        sh(f"boardyard phase --operations 7 a true; boardyard end b 1; {fifo}; boardyard end d")
        == 0
    )
    ends = {mark.name: mark.operations for mark in sh.events if mark.kind == "end"}
    assert ends == {"a": 7, "b": 1, "c": 999_999_999_999_999, "d": None}


def test_metrics_and_artifacts_arrive_whatever_the_path(sh):
    command = "boardyard metric wait -1.5e3 µs && >'a b' && boardyard artifact 'a b'"
    assert sh(command, env={"PATH": "/nowhere"}) == 0
    assert sh.events == [Metric("wait", -1500.0, "µs"), Artifact(f"{sh.cwd}/a b")]


def test_samples_arrive_even_if_they_are_not_finite(sh):
    assert sh("for v in 1.5 -Infinity 1e999 -nan; do boardyard sample wait $v µs; done") == 0
    assert [(s.name, str(s.value), s.unit) for s in sh.of(Sample)] == [
        ("wait", value, "µs") for value in ("1.5", "-inf", "inf", "nan")
    ]


def test_a_flood_of_samples_arrives_whole_and_in_order_around_a_bad_line(sh):
    lines = "seq -f 'sample n %.0f count'"
    assert sh(f"({lines} 50000; echo oops; {lines} 50001 100000) >$BOARDYARD_REPORT") == 2
    assert [sample.value for sample in sh.of(Sample)] == list(range(1, 100_001))
    assert b"'oops'" in sh.output("stderr")


def test_stdout_cannot_pose_as_a_report(sh):
    sh("echo metric x 1 s")
    assert sh.of(Metric) == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("mark 9x", "a name is a letter"),
        ("begin 'a\nmark b'", "a name is a letter"),
        ("phase 'a b' true", "a name is a letter"),
        ("end a 0", "a count is a whole number from 1"),
        ("phase --operations 1.5 a true", "a count is a whole number from 1"),
        ("phase --operations 5 a", "usage:"),
        ("metric x nan s", "finite decimal"),
        ("metric x '' s", "finite decimal"),
        ("metric x 1 'a b'", "a unit is one word"),
        ("metric x 1", "usage:"),
        ("sample x 1,5 s", "a decimal number"),
        ("sample x 1", "usage:"),
        ("artifact missing", "No such file"),
        ("artifact .", "an artifact is a file"),
        ("artifact /" + "./" * 600 + "bin/sh", "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_arguments_fail_with_the_rule(sh, arguments, complaint):
    assert sh(f"boardyard {arguments}") == 2
    assert complaint in sh.output("stderr").decode()
    assert sh.of(Mark | Metric | Sample | Artifact) == []


def test_fifo_takes_lines_with_and_without_a_time(sh):
    before = board_now_ns()
    assert sh(r"printf '@42 begin own\r\n\nend own' >$BOARDYARD_REPORT") == 0
    begin, end = sh.events
    assert begin == Mark("begin", "own", 42)
    assert before < end.board_ns < board_now_ns()


def test_bad_fifo_line_fails_the_command_and_spares_the_others(sh):
    assert sh(r"printf 'metric a inf s\nmetric b 2 s\n' >$BOARDYARD_REPORT") == 2
    assert sh.of(Metric) == [Metric("b", 2.0, "s")]
    assert b"'metric a inf s': a value is" in sh.output("stderr")


def test_parallel_writers_lose_nothing(sh):
    writer = 'for n in $(seq 3000); do echo "metric w$w $n count"; done >$BOARDYARD_REPORT'
    assert sh(f"for w in 1 2 3; do {writer} & done; wait") == 0
    for name in ("w1", "w2", "w3"):
        assert [m.value for m in sh.events if m.name == name] == list(range(1, 3001))


def test_command_outside_a_run_says_so(runner_program):
    done = subprocess.run(
        ["boardyard", "mark", "x"], executable=runner_program, env={}, capture_output=True
    )
    assert done.returncode == 2
    assert b"BOARDYARD_REPORT is not set" in done.stderr


def test_clock_reading_lies_between_our_own(runner):
    host_before, board_before = time.monotonic_ns(), board_now_ns()
    reading = runner.read_clock()
    assert board_before < reading.clock_ns < board_now_ns()
    assert host_before <= reading.host_ns - reading.uncertainty_ns < reading.host_ns
    assert reading.host_ns + reading.uncertainty_ns <= time.monotonic_ns()

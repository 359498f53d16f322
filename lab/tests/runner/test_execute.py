# SPDX-License-Identifier: Apache-2.0
import math

import pytest
from e2e.harness.processes import is_running

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.runner import BoardFileError


def test_streams_and_status_come_back_apart(sh):
    assert sh(r"printf 'a\000\377'; echo oops >&2; exit 7", timeout_s=math.inf) == 7
    assert (sh.output(), sh.output("stderr")) == (b"a\0\xff", b"oops\n")


def test_folder_is_created_and_variables_stay_text(sh):
    value = "$(false) 'two\nlines' = é"
    assert sh('pwd; printf %s "$NOTE"; cat', env={"NOTE": value}) == 0
    assert sh.output().decode() == f"{sh.cwd}\n{value}"


def test_large_output_is_whole(sh):
    assert sh("seq 300000") == 0
    assert sh.output() == b"".join(b"%d\n" % n for n in range(1, 300001))


def test_signals_have_their_default_effect(sh):
    assert sh("kill -PIPE $$") == 141


def test_command_inherits_no_descriptor_of_the_runner(sh):
    sh("exec ls /proc/self/fd")
    assert sh.output().split() == [b"0", b"1", b"2", b"3"]  # the last is ls's own


@pytest.mark.parametrize("foreground", ["wait", "yes >&2", "exec >&- 2>&-; wait"])
def test_timeout_kills_the_group_and_keeps_the_connection(sh, until, foreground):
    with pytest.raises(TimeoutError, match="within 1 s"):
        sh(f"trap '' TERM; sleep 600 & echo $!; {foreground}", timeout_s=1)
    child = int(sh.output())
    until(lambda: not is_running(child))
    assert (sh("echo again"), sh.output()) == (0, b"again\n")


def test_interruption_kills_the_group(runner, sh, until):
    children = []

    def interrupt(event):
        children.append(int(event.data))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runner.execute(
            "sleep 600 & echo $!; wait", cwd="/", env={}, deadline=Deadline(30), on_event=interrupt
        )
    until(lambda: not is_running(children[0]))
    with pytest.raises(LabError, match="Lost the connection"):
        sh("true")


def test_background_child_outlives_its_command_but_not_the_connection(runner, sh, until):
    script = "until [ -e go ]; do echo tick; sleep 0.01; done; seq 99999 && >done; exec sleep 600"
    assert sh(f"({script}) & echo $! >&2") == 0
    child = int(sh.output("stderr"))
    assert (sh(">go"), sh.events) == (0, [])
    until((sh.cwd / "done").exists)
    assert is_running(child)
    runner.close()
    until(lambda: not is_running(child))


def test_endless_background_writer_does_not_hold_up_the_status(sh):
    assert sh("yes & sleep 0.05; exit 3") == 3


def test_runner_that_dies_is_the_labs_fault(sh):
    with pytest.raises(LabError, match="Lost the connection"):
        sh('rm -r "${BOARDYARD_REPORT%/report}"; kill -KILL $PPID')


def test_folder_that_cannot_be_made_is_named(sh):
    sh.cwd.parent.write_text("in the way")
    with pytest.raises(BoardFileError, match=r"not yet/there.*Not a directory"):
        sh("true")
    sh.cwd.parent.unlink()
    assert sh("true") == 0


@pytest.mark.parametrize(
    ("command", "env", "complaint"),
    [("a\0b", {}, "NUL"), ("true", {"A=B": ""}, "cannot name"), ("#" * 200_000, {}, "as a file")],
    ids=["nul", "name", "size"],
)
def test_impossible_request_is_refused_before_it_is_sent(sh, command, env, complaint):
    with pytest.raises(ValueError, match=complaint):
        sh(command, env=env)
    assert sh("true") == 0

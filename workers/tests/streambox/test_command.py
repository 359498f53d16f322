# SPDX-License-Identifier: Apache-2.0
"""The `streambox` command, given bad arguments, files and frames."""

import subprocess

import pytest
from e2e.harness.streambox import benchmark, local_edge

from boardyard_workers.experiments.streambox.program import build_program

ENGINE = ("engine", "--place", "native", "--hello", "hello", "--protection", "insecure")
SUM = ("--plan", "segment 10, sum, concat, sum")
SOURCE = ("source", "--engine", "tcp://127.0.0.1:1", "--hello", "hello", "--events", "events-0")


def run(folder, *words):
    command = [build_program(), *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((), "Give a command"),
        (ENGINE, "Give --plan."),
        ((*ENGINE, "--plan", "sum, concat"), "must start with `segment`"),
        ((*ENGINE, "--plan", "segment 10, sum"), "must gather"),
        ((*ENGINE, "--plan", "segment 10, merge 0, join"), "may only join two streams"),
        ((*ENGINE, "--plan", "segment 10, top_k, merge"), "lacks an argument"),
        ((*ENGINE, "--plan", "segment 10, egress, merge"), "does not exist"),
        ((*ENGINE, *SUM, "--threads", "33"), "--threads takes a whole number from 1 to 32"),
        ((*ENGINE, *SUM, "--protection", "secure"), "Give --owner"),
        ((*ENGINE, *SUM, "--place", "tee"), "cannot call OP-TEE"),
        ((*ENGINE, *SUM, "--source", "nowhere"), "nowhere: Invalid argument"),
        ((*SOURCE, "--fields"), "--fields needs a value"),
        (SOURCE, "hello: No such file"),
    ],
)
def test_bad_arguments_get_one_message(tmp_path, words, said):
    ended = run(tmp_path, *words)
    assert ended.returncode == 2
    assert said in ended.stderr


def test_a_source_with_a_key_sends_nothing_to_an_engine_that_is_not_its_owners(tmp_path):
    edge = local_edge(tmp_path, benchmark("winsum"))
    edge.run("native", "clear-ingress")
    assert "wants its events in the clear" in run(tmp_path, *SOURCE, "--key", "owner.key").stderr
    edge.run("native", "secure")
    assert "Give --key" in run(tmp_path, *SOURCE).stderr
    assert "is for another owner" in run(tmp_path, *SOURCE, "--key", "owner.pub").stderr


def test_an_engine_whose_source_is_silent_gives_up(tmp_path):
    ended = run(tmp_path, *ENGINE, *SUM, "--patience-s", "1")
    assert ended.returncode == 1
    assert "streambox: The " in ended.stderr
    assert ended.stdout.startswith("tcp://127.0.0.1:")

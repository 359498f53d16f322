# SPDX-License-Identifier: Apache-2.0
"""STI's Arm builds give the very bits that the scalar reference gives on this machine."""

import json
import platform
import subprocess

import pytest
from workers.tests.sti.tiny import tiny_examples, write_tiny_model

from boardyard_lab.debian import provide
from boardyard_lab.debian.sets import USER_EMULATOR
from boardyard_workers.experiments.sti.preparation import Recipe, prepare
from boardyard_workers.experiments.sti.program import build_program

PLAN = ("--plan", "3x4@2,3,4,5,6,32,32,6,5,4,3,2", "--threads", "2")
TEXTS = "".join(f"{'a ' * count}\n" for count in range(9)) + "".join(
    f"{each.text}\t{each.pair}\n" for each in tiny_examples(4, pairs=True, seed=1)
)


def answers(output):
    plan, *lines, _ = map(json.loads, output.splitlines())
    return plan["plan"]["kernels"], [line["logits"] for line in lines]


def classify(*command):
    done = subprocess.run(
        [*command, *PLAN], input=TEXTS, text=True, capture_output=True, check=True
    )
    return answers(done.stdout)


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    model = write_tiny_model(tmp_path_factory.mktemp("model"), "bert")
    return prepare(str(model), tiny_examples(60, pairs=True), Recipe(widths=()))


@pytest.fixture(scope="module")
def wanted(shards):
    _, logits = classify(build_program(platform.machine()), "classify", shards, "--kernels=scalar")
    assert len({tuple(each) for each in logits}) == TEXTS.count("\n")
    return logits


def test_the_lab_images_library_on_a_board(booted, shards, wanted):
    booted.runner.put(shards, "/tmp/model.sti")
    command = f"printf '{TEXTS}' | sti classify model.sti {' '.join(PLAN)}"
    assert answers(booted.output(command)) == ("neon", wanted)


def test_a_core_with_the_dot_product(shards, wanted):
    """The virtual board's Cortex-A53 has none."""
    emulator = (provide(USER_EMULATOR).program("qemu-aarch64"), "-cpu", "cortex-a76")
    assert classify(*emulator, build_program("aarch64"), "classify", shards) == ("neon-dot", wanted)

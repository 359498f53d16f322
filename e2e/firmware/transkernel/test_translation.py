# SPDX-License-Identifier: Apache-2.0
"""ARK's translations beside QEMU's Cortex-A15, and before the GNU assembler."""

import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from e2e.firmware.transkernel.legality import complaints, distinct_instructions
from e2e.firmware.transkernel.trials import Bench

from boardyard_lab.building import firmware_dir
from boardyard_lab.debian import COMPILERS, provide

SOURCES = firmware_dir() / "transkernel"
BATCHES, TRIALS = 10, 10_000


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("bench"))


def instruction_or_block(code):
    for _ in range(code.random.randint(2, 6) if code.chance(5) else 1):
        code.anything()


def run_batch(bench, seed):
    outcome = bench.run(seed, TRIALS, instruction_or_block)
    assert outcome.outcomes == {"finished": 4}
    assert outcome.interrupts > 0
    assert not outcome.differences()
    return set().union(*map(distinct_instructions, outcome.emitted))


def test_100_000_instructions_and_blocks_do_the_same_in_legal_code(bench, tmp_path):
    with ProcessPoolExecutor(2) as pool:
        emitted = set().union(*pool.map(partial(run_batch, bench), range(BATCHES)))
    assert len(emitted) > 100_000
    assert not complaints(emitted, tmp_path)


def test_the_cpu_goes_on_from_an_instruction_without_a_rule(bench):
    def write(code):
        code.anything()
        code.without_a_rule()
        code.anything()

    outcome = bench.run(100, 500, write, hands_off_each=True)
    assert not outcome.differences()
    assert outcome.outcomes.keys() == {"finished", "no-rule"}
    assert outcome.outcomes["no-rule"] > 1500


def test_the_cpu_runs_again_an_instruction_that_has_faulted(bench):
    def write(code):
        code.random.choice((code.transfer, code.extra_transfer, code.transfer_many))()
        code.anything()

    outcome = bench.run(101, 1500, write, hands_off_each=True, hides_data=True)
    assert not outcome.differences()
    assert outcome.outcomes.keys() == {"finished", "fault"}
    assert outcome.outcomes["fault"] > 4000


def altered_bench(folder, file, old, new):
    path = shutil.copytree(SOURCES, folder / "sources") / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return Bench(folder, folder / "sources")


def test_the_cpu_goes_on_when_the_cache_is_full(tmp_path):
    bench = altered_bench(tmp_path, "m3/engine.c", "PLACES (1u << 18)", "PLACES (1u << 10)")
    outcome = bench.run(103, 1000, instruction_or_block, hands_off_each=True)
    assert not outcome.differences()
    assert outcome.outcomes["finished"] > 20 * outcome.outcomes["full"] > 0


def test_a_wrong_rule_is_noticed(tmp_path):
    """The carry of a constant such as 1, written as 4 rotated by 2, is among the least things."""
    wrong = ("core/rules_arithmetic.c", "&& !carries_otherwise", "&& (carries_otherwise | 1)")
    bench = altered_bench(tmp_path, *wrong)
    assert bench.run(102, 5000, lambda code: code.arithmetic()).differences()


def test_any_word_at_all_becomes_legal_code(tmp_path):
    emit = tmp_path / "emit"
    includes = [f"-I{SOURCES}/{folder}" for folder in ("core", "include")]
    sources = [Path(__file__).with_name("emit.c"), *SOURCES.glob("core/*.c")]
    subprocess.run([provide(COMPILERS).program("gcc"), *includes, *sources, "-o", emit], check=True)
    random = np.random.default_rng(1)
    nibbles = np.where(
        random.random((200_000, 8)) < 0.3, 15, random.integers(16, size=(200_000, 8))
    )
    words = (nibbles << np.arange(0, 32, 4)).sum(axis=1).astype("<u4")
    code = subprocess.run([emit], input=words.tobytes(), capture_output=True, check=True).stdout
    assert not complaints(distinct_instructions(code), tmp_path)


@pytest.mark.parametrize(
    "halfwords", [(0xE8D0, 0x237F), (0xFA81, 0xF042), (0xEA0D, 0x0001), (0xE890, 0x2002)]
)
def test_the_assembler_refuses_ldrexd_uadd8_and_misplaced_sp(halfwords, tmp_path):
    assert complaints({np.array(halfwords, "<u2").tobytes()}, tmp_path)

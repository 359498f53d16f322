# SPDX-License-Identifier: Apache-2.0
from types import SimpleNamespace

import numpy as np
import pytest

from boardyard_workers.experiments import CheckFailedError, Origin
from boardyard_workers.experiments.gpurip import networks
from boardyard_workers.experiments.gpurip.judge import Judge


@pytest.fixture(scope="module")
def lenet(tmp_path_factory):
    return networks.builtin("lenet", 1, tmp_path_factory.mktemp("lenet"))


def judge_of(network, metrics, tolerance=1e-4):
    context = SimpleNamespace(metric=lambda name, value, *_: metrics.update({name: value}))
    return Judge(context, network, Origin.EMULATED, tolerance, seed=1)


@pytest.mark.parametrize("wrong_by", [2e-4, -2e-4, np.nan, np.inf])
def test_one_wrong_value_fails_the_run_and_is_still_reported(lenet, wrong_by):
    metrics = {}
    judge = judge_of(lenet, metrics)
    inputs = judge.fresh_inputs(3)
    outputs = lenet.on_cpu(inputs)
    judge.check("linux", inputs, outputs)
    outputs[2].flat[5] += wrong_by
    assert not judge.is_right(inputs, outputs)
    with pytest.raises(CheckFailedError, match="from the CPU's"), judge:
        judge.check("secure", inputs, outputs)
    assert metrics["linux_max_abs_error"] == 0
    assert 1e-4 < metrics["max_abs_error"] == metrics["secure_max_abs_error"] < np.inf


def test_a_replay_that_ignores_its_input_cannot_pass(lenet):
    judge = judge_of(lenet, {})
    inputs, others = judge.fresh_inputs(2), judge.fresh_inputs(2)
    assert not judge.is_right(inputs, lenet.on_cpu(others))
    with pytest.raises(CheckFailedError, match="same output for every input"):
        judge_of(lenet, {}, tolerance=1e6).check("linux", inputs, lenet.on_cpu(inputs))

# SPDX-License-Identifier: Apache-2.0
from types import SimpleNamespace

import numpy as np
import pytest

from boardyard_workers.experiments import CheckFailedError, Origin
from boardyard_workers.experiments.gpurip import networks
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.params import StudyParams
from boardyard_workers.experiments.gpurip.report import Report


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


def test_a_report_keeps_messages_whole_and_links_to_events():
    text = (
        "\ngpurip bare-metal\r\n"
        "divergence inference=0 job=3 event=41 source=v3d_irq.c:9 cause=read found=0x10\n"
        "failed reason=diverged event=41 message=It said a=b, twice.\n"
    )
    report = Report.read("a.rec", 1, text)
    assert report.number("divergence", "found") == 16
    assert report.trouble == {"reason": "diverged", "event": "41", "message": "It said a=b, twice."}
    (link,) = report.divergences("Here")
    assert (link.recording, link.event, link.source) == ("a.rec", 41, "v3d_irq.c:9")
    assert link.text == "Here: diverged (read) in job 4."
    assert "status 139" in Report.read("a.rec", 139, "").trouble["message"]


@pytest.mark.parametrize(
    ("params", "told"),
    [
        ({"granularity": "layer"}, "whole network"),
        ({"places": ["baremetal"]}, "Faults are injected"),
        ({"param": f"sha256:{'0' * 64}/a.param"}, "both param and weights"),
        ({"input_shape": [3, 8, 8]}, "model of your own"),
    ],
)
def test_parameters_that_cannot_work_together_are_refused(params, told):
    with pytest.raises(ValueError, match=told):
        StudyParams(**params)

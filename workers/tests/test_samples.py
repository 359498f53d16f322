# SPDX-License-Identifier: Apache-2.0
import itertools
import math

import numpy as np
import pytest

from boardyard_schemas.base import Origin
from boardyard_workers.attempts.findings import Findings
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError


def sampled(*batches, name="t", unit="ms", findings=None):
    findings = findings or Findings(None)
    for batch in batches:
        findings.add_samples(name, batch, unit, Origin.MEASURED)
    return findings


def metrics(findings):
    findings.close_samples(None)
    return {name: metric.value for name, metric in findings.metrics.items()}


def test_batches_of_any_kind_make_one_mean_and_percentiles():
    found = metrics(sampled(range(50), np.arange(50, 100, dtype=np.float32), [], [1110]))
    assert found == {"t": 60, "t_p50": 50, "t_p95": 95, "t_p99": 99, "t_samples": 101}


def test_no_samples_make_no_metric_and_huge_ones_have_a_mean():
    assert metrics(sampled([])) == {}
    assert set(metrics(sampled([1e308, 1e308])).values()) == {1e308, 2}


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_one_that_is_not_finite_makes_the_run_invalid_and_leaves_no_mean(value):
    findings = sampled([1, 2])
    with pytest.raises(InvalidMeasurementError, match=f"Sample 4 of 't' is {value}"):
        sampled([3, value], findings=findings)
    assert metrics(findings) == {}


def test_a_name_has_one_unit_and_yields_no_metric_that_is_taken():
    findings = sampled([1])
    with pytest.raises(CheckFailedError, match=r"in ms \(measured\), and then in s"):
        sampled([1], unit="s", findings=findings)
    findings.add_metric("t_p95", 1, "ms", Origin.MEASURED)
    with pytest.raises(CheckFailedError, match="yield the metric 't_p95'"):
        metrics(findings)


def test_the_limits_hold():
    findings = sampled(itertools.repeat(1, 1_000_000))
    with pytest.raises(CheckFailedError, match="1,000,000 samples"):
        sampled(itertools.count(), name="other", findings=findings)
    findings = Findings(None)
    for number in range(100):
        sampled([1], name=f"n{number}", findings=findings)
    with pytest.raises(CheckFailedError, match="under 100 names"):
        sampled([1], findings=findings)
    with pytest.raises(CheckFailedError, match="1 to 192"):
        sampled([1], name="n" * 193)

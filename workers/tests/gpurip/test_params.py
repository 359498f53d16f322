# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_workers.experiments.gpurip.params import StudyParams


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

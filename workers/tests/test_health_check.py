# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_schemas.health import CheckFinding
from boardyard_workers.health_check import judge


@pytest.mark.parametrize(
    ("wrong", "state"),
    [
        ([], "passed"),
        (["boot"], "failed"),
        (["power", "clean-up"], "failed"),
        (["lock"], "inconclusive"),
        (["clean-up"], "inconclusive"),
    ],
)
def test_only_the_boards_own_steps_fail_a_check(wrong, state):
    findings = tuple(CheckFinding(step=step, verdict="wrong", text="") for step in wrong)
    assert judge(findings).state == state

# SPDX-License-Identifier: Apache-2.0
"""A health check: each step of using a board, with an image that is known to work."""

from contextlib import closing

from boardyard_lab.checkup import Checkup
from boardyard_schemas.dispatch import CheckTask
from boardyard_schemas.health import CheckFinding, CheckReport
from boardyard_workers.leases.tenancy import Tenancy
from boardyard_workers.patience import patiently

# A switch that fails at clean-up has failed at "power" too, or will in the next check.
_NOT_THE_BOARDS = ("coordinator", "place", "lock", "clean-up")


def check_health(tenancy: Tenancy, task: CheckTask) -> None:
    settings, bench = tenancy.settings, tenancy.bench
    with tenancy.lease.interruptible():
        [description] = bench.descriptions.values()
        disk = tenancy.blobs.disk(task.image, description)
        checkup = Checkup(
            description,
            settings.coordinator,
            bench.holder,
            settings.state_dir,
            disk,
            flash=True,
            watch=bench.recording_console,
        )
        tenancy.spool.driving.touch()  # it stays, so the agent makes sure of the clean-up
        with closing(checkup.run()) as results:
            findings = tuple(results)
    report = judge(findings)
    patiently(lambda: tenancy.client.tell("POST", f"{tenancy.path}/check", report))


def judge(findings: tuple[CheckFinding, ...]) -> CheckReport:
    wrong = [finding.step for finding in findings if finding.verdict == "wrong"]
    if not wrong:
        return CheckReport(state="passed", findings=findings)
    blameless = wrong[0] in _NOT_THE_BOARDS
    return CheckReport(state="inconclusive" if blameless else "failed", findings=findings)

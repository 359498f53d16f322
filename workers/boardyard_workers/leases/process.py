# SPDX-License-Identifier: Apache-2.0
"""A lease's process, from its claim to its last word."""

import logging
import os
import platform
import uuid

from boardyard_lab.debian import EMULATOR, installed
from boardyard_lab.errors import LabError
from boardyard_schemas.client import RefusedError
from boardyard_schemas.dispatch import (
    Assignment,
    BuildTask,
    CheckTask,
    Claim,
    Grant,
    LeaseEnd,
    ReservationTask,
    Task,
)
from boardyard_workers.attempts.series import carry_out_attempts
from boardyard_workers.builds.job import BuildJob
from boardyard_workers.catalog import package_versions
from boardyard_workers.health_check import check_health
from boardyard_workers.leases.lease import Stopped
from boardyard_workers.leases.tenancy import Tenancy
from boardyard_workers.patience import patiently
from boardyard_workers.pipes import Pipe
from boardyard_workers.reservations.desk import Desk
from boardyard_workers.settings import WorkerSettings
from boardyard_workers.spool import Spool

logger = logging.getLogger(__name__)


def hold_lease(settings: WorkerSettings, lease_id: int) -> None:
    os.setsid()  # so that fencing reaches everything the experiment starts
    spool = Spool(settings.state_dir, lease_id)
    # Held before the claim: once the agent finds no holder of an ended lease, none can come.
    if (holding := spool.hold()) is None:
        return
    client, bell = settings.client(), Pipe(spool.bell)
    claim = Claim(claimant=uuid.uuid4().hex, software=_software())
    with holding:
        try:
            grant = patiently(lambda: client.post(f"/leases/{lease_id}/claim", claim, Grant))
        except RefusedError as refusal:
            logger.warning("lease %d is not ours: %s", lease_id, refusal)
            return
        tenancy = Tenancy(settings, client, grant, spool, bell)
        end = LeaseEnd(message=_work(tenancy, grant.task))
        patiently(lambda: client.tell("POST", f"{tenancy.path}/end", end))


def _work(tenancy: Tenancy, task: Task) -> str | None:
    """Returns why it was cut short, if it was. However it ends, the boards are given up."""
    try:
        match task:
            case Assignment():
                carry_out_attempts(tenancy, task)
            case ReservationTask():
                Desk(tenancy, task).serve()
            case CheckTask():
                check_health(tenancy, task)
            case BuildTask():
                BuildJob(tenancy, task).carry_out()
    except (LabError, RefusedError, Stopped) as error:
        logger.info("%s: %s", tenancy.path, error)
        return str(error)
    finally:
        tenancy.bench.close()
    return None


def _software() -> dict[str, str]:
    emulator = installed(EMULATOR)
    names = ("qemu-system-arm", "u-boot-qemu") if emulator else ()
    return {
        **package_versions(),
        "python": platform.python_version(),
        **{name: emulator.versions[name] for name in names if emulator},
    }

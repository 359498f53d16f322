# SPDX-License-Identifier: Apache-2.0
"""The Celery worker. A message only wakes it; the backend decides who gets a lease."""

import logging
import multiprocessing
import multiprocessing.forkserver
import os
import signal
import threading
import traceback
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from celery import Celery, signals

from boardyard_lab.inventory import load_inventory
from boardyard_schemas.campaigns.status import CampaignResults, SummaryReport
from boardyard_schemas.client import LabUnreachableError, RefusedError
from boardyard_schemas.dispatch import (
    HOLD_LEASE_TASK,
    SUMMARIZE_TASK,
    SURVEY_FIRMWARE_TASK,
    LeaseEnd,
    queue_of,
)
from boardyard_schemas.listings import Health
from boardyard_workers.builds.survey import Surveyor
from boardyard_workers.catalog import experiment_modules, installed_experiments, local_catalog
from boardyard_workers.experiments.interface import summary_of
from boardyard_workers.host_disk import blame_full_disk
from boardyard_workers.outside_sources import OutsideSources
from boardyard_workers.patience import patiently
from boardyard_workers.settings import WorkerSettings
from boardyard_workers.spool import Spool

logger = logging.getLogger(__name__)

# Leases' processes fork from a server that has imported labgrid but opened nothing: that is quick.
_processes = multiprocessing.get_context("forkserver")


class CelerySettings(WorkerSettings):
    broker_url: str


class LeaseProcesses:
    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._lock = threading.RLock()  # a second signal may interrupt `stop`
        self._stopping = False

    def run(self, lease_id: int) -> None:
        process = _processes.Process(target=_lease_main, args=(self._settings, lease_id))
        with self._lock:
            # Celery may deliver one more message, such as the retry of what was just stopped.
            # Left unclaimed, it is announced again.
            if self._stopping:
                return
            process.start()
        _see_out(self._settings, lease_id, process)

    def stop(self, **_: Any) -> None:
        self._stopping = True
        with self._lock:
            for process in _processes.active_children():
                process.terminate()


def serve(settings: CelerySettings) -> None:
    _processes.set_forkserver_preload(["__main__", __name__, "boardyard_workers.leases.warm_start"])
    multiprocessing.forkserver.ensure_running()
    boards = load_inventory(settings.inventory).boards
    OutsideSources(settings.state_dir).note(experiment_modules())
    catalog = local_catalog()
    client = settings.client()
    surveyor = Surveyor(client, settings.host)
    patiently(lambda: client.get("/health", Health))
    surveyor.report()  # first, as a lab counts as started once it has the catalog
    patiently(lambda: client.tell("PUT", f"/hosts/{settings.host}/catalog", catalog))
    threading.Thread(target=surveyor.keep_watch, daemon=True).start()
    leases = LeaseProcesses(settings)
    app = _create_app(settings, leases, surveyor)
    signals.worker_shutting_down.connect(leases.stop)
    app.Worker(
        hostname=f"boardyard@{settings.host}",
        queues=[queue_of(settings.host)],
        pool="threads",
        concurrency=len(boards) + 4,  # and a build or boardless run, summaries and stale messages
        loglevel="INFO",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _create_app(settings: CelerySettings, leases: LeaseProcesses, surveyor: Surveyor) -> Celery:
    app = Celery(broker=settings.broker_url)
    app.conf.update(
        # Acknowledged early: a redelivered message would only find its lease taken.
        task_acks_late=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        task_ignore_result=True,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )

    def hold(lease_id: int) -> None:
        leases.run(lease_id)
        surveyor.forget()  # a build reports the sources too

    def summarize(campaign_id: int) -> None:
        _summarize(settings, campaign_id)

    def survey_firmware(question: int) -> None:
        surveyor.report(question)

    app.task(hold, name=HOLD_LEASE_TASK)
    app.task(summarize, name=SUMMARIZE_TASK)
    app.task(survey_firmware, name=SURVEY_FIRMWARE_TASK)
    return app


def _see_out(settings: WorkerSettings, lease_id: int, process: BaseProcess) -> None:
    process.join()
    assert process.pid
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)  # whatever the experiment left behind
    if process.exitcode == 0 or Spool(settings.state_dir, lease_id).is_held():
        return
    died = f"The lease's process died with status {process.exitcode}. See the worker's log."
    message = blame_full_disk(settings) or died
    # If this fails too, the lease expires and the backend comes to the same end.
    with settings.client() as client, suppress(RefusedError, LabUnreachableError):
        client.tell("POST", f"/leases/{lease_id}/end", LeaseEnd(message=message))


def _lease_main(settings: WorkerSettings, lease_id: int) -> None:
    from boardyard_workers.leases.process import hold_lease

    hold_lease(settings, lease_id)


def _summarize(settings: WorkerSettings, campaign_id: int) -> None:
    path = f"/campaigns/{campaign_id}"
    with settings.client() as client:
        results = patiently(lambda: client.get(f"{path}/results.json", CampaignResults))
        if results.state.ended:
            return
        try:
            experiment = installed_experiments()[results.experiment]()
            report = SummaryReport(summary=summary_of(experiment, results))
        except Exception as error:
            logger.exception("cannot summarize campaign %d", campaign_id)
            report = SummaryReport(error="".join(traceback.format_exception_only(error)).strip())
        with suppress(RefusedError):  # another worker was quicker
            patiently(lambda: client.tell("PUT", f"{path}/summary", report))

# SPDX-License-Identifier: Apache-2.0
"""Wakes workers through Celery. A message carries only an id, and losing one costs only time."""

import logging

from celery import Celery
from kombu.exceptions import OperationalError

from boardyard_schemas.dispatch import queue_of

logger = logging.getLogger(__name__)


class Broker:
    def __init__(self, url: str) -> None:
        self._celery = Celery(broker=url, set_as_current=False)
        self._celery.conf.broker_transport_options = {
            "max_retries": 0,
            "socket_timeout": 2,
            "socket_connect_timeout": 2,
        }

    def wake(self, host: str, task: str, subject: int) -> None:
        try:
            self._celery.send_task(task, (subject,), queue=queue_of(host), retry=False)
        except OperationalError as error:
            logger.warning("cannot wake %s for %s %d: %s", host, task, subject, error)

# SPDX-License-Identifier: Apache-2.0
"""A background job of the API process."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_REST_FACTOR = 10

logger = logging.getLogger(__name__)


@contextmanager
def repeating(job: Callable[[], bool | None], period_s: float) -> Iterator[Callable[[], None]]:
    """Runs `job` in a thread, every period and whenever the yielded function is called.

    However often that is, the job takes only a small share of the time, unless it returns True to
    say that it has more to do.
    """
    wake, stop = threading.Event(), threading.Event()

    def repeat() -> None:
        while not stop.is_set():
            started = time.thread_time()
            try:
                if job():
                    continue
            except Exception:
                logger.exception("%s failed, and will run again", job.__qualname__)
            rest_s = min(_REST_FACTOR * (time.thread_time() - started), period_s)
            stop.wait(rest_s)
            wake.wait(period_s - rest_s)
            wake.clear()

    thread = threading.Thread(target=repeat, name=job.__qualname__, daemon=True)
    thread.start()
    try:
        yield wake.set
    finally:
        stop.set()
        wake.set()
        thread.join()

# SPDX-License-Identifier: Apache-2.0
"""A labgrid power driver whose calls cannot hang."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from labgrid.protocol import PowerProtocol

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError, in_words

_ANSWER_LIMIT_S = 15


class PowerSwitch:
    """labgrid's network switches wait for ever, so each call runs in a thread that can be left."""

    def __init__(self, driver: PowerProtocol, *, rests: bool) -> None:
        """A board that `rests` stays off for the driver's `delay`, as in labgrid's own cycle."""
        self._driver = driver
        self._in_order = threading.Lock()
        self._rest_s = getattr(driver, "delay", 0) if rests else 0
        self._rested = Deadline(0)

    def on(self) -> None:
        time.sleep(self._rested.remaining_s)
        self._ask(self._driver.on)

    def off(self) -> None:
        self._ask(self._driver.off)
        self._rested = Deadline(self._rest_s)

    def is_on(self) -> bool | None:
        """None from a switch that cannot tell."""
        state = self._ask(self._read)
        return None if state is None else bool(state)

    def _read(self) -> object:
        try:
            return self._driver.get() if hasattr(self._driver, "get") else None
        except NotImplementedError:
            return None

    def _ask(self, action: Callable[[], object]) -> object:
        answer: Future[object] = Future()

        def work() -> None:
            try:
                # An "on" whose caller was interrupted must not land after the "off" that follows.
                with self._in_order:
                    answer.set_result(action())
            except Exception as error:
                answer.set_exception(error)

        switch = f"The power switch of {self._driver.target.name}"
        try:
            self._driver.target.activate(self._driver)
            threading.Thread(target=work, name="power switch", daemon=True).start()
            return answer.result(_ANSWER_LIMIT_S)
        except Exception as error:
            if (response := getattr(error, "response", None)) is not None:
                raise LabError(f"{switch} failed: {response.text.strip()[:600]}") from error
            if isinstance(error, OSError) and error.filename is None:
                raise LabError(
                    f"{switch} does not answer. "
                    "Check that it, or the virtual-board daemon, is running and can be reached."
                ) from error
            raise LabError(f"{switch} failed: {in_words(error)}.") from error

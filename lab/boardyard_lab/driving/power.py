# SPDX-License-Identifier: Apache-2.0
"""A labgrid power driver whose calls cannot hang."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from labgrid.protocol import PowerProtocol

from boardyard_lab.errors import LabError

_ANSWER_LIMIT_S = 15


class PowerSwitch:
    """labgrid's network switches wait for ever, so each call runs in a thread that can be left."""

    def __init__(self, driver: PowerProtocol) -> None:
        self._driver = driver
        self._in_order = threading.Lock()

    def on(self) -> None:
        self._ask(self._driver.on)

    def off(self) -> None:
        self._ask(self._driver.off)

    def is_on(self) -> bool:
        return bool(self._ask(self._driver.get))

    def _ask(self, action: Callable[[], object]) -> object:
        answer: Future[object] = Future()

        def work() -> None:
            try:
                # An "on" whose caller was interrupted must not land after the "off" that follows.
                with self._in_order:
                    answer.set_result(action())
            except Exception as error:
                answer.set_exception(error)

        self._driver.target.activate(self._driver)
        threading.Thread(target=work, name="power switch", daemon=True).start()
        try:
            return answer.result(_ANSWER_LIMIT_S)
        except (OSError, TimeoutError) as error:
            switch = f"The power switch of {self._driver.target.name}"
            if (response := getattr(error, "response", None)) is not None:
                raise LabError(f"{switch} failed: {response.text.strip()}") from error
            raise LabError(
                f"{switch} does not answer. Check that the virtual-board daemon is running."
            ) from error

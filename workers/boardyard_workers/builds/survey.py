# SPDX-License-Identifier: Apache-2.0
"""Keeps the backend told of this host's firmware sources."""

import logging
import threading
import time

from pydantic import TypeAdapter, ValidationError

from boardyard_lab.building import fingerprint, firmware_dir, images_taking_recordings, list_images
from boardyard_schemas.builds import Firmware, FirmwareSurvey
from boardyard_schemas.client import Client, LabUnreachableError, RefusedError
from boardyard_schemas.names import Name

PERIOD_S = 3.0
_NAME = TypeAdapter[str](Name)

logger = logging.getLogger(__name__)


class Surveyor:
    """Any thread may ask it to report."""

    def __init__(self, client: Client, host: str) -> None:
        self._client = client
        self._path = f"/hosts/{host}/firmware"
        self._turn = threading.Lock()  # or an older reading could arrive after a newer one
        self._reported: Firmware | None = None
        self._complaint: str | None = None

    def report(self, question: int | None = None) -> None:
        """Sends a change, or the answer to a question. The backend asks again if that fails."""
        with self._turn:
            try:
                firmware = read_firmware()
                if question or firmware != self._reported:
                    survey = FirmwareSurvey(firmware=firmware, answers=question)
                    self._client.tell("PUT", self._path, survey)
                self._reported, self._complaint = firmware, None
            except (OSError, LabUnreachableError, RefusedError) as error:
                if str(error) != self._complaint:
                    logger.warning("cannot report the firmware sources: %s", error)
                self._reported, self._complaint = None, str(error)

    def forget(self) -> None:
        """Another process may have told the backend otherwise, so the next reading is sent."""
        with self._turn:
            self._reported = None

    def keep_watch(self) -> None:
        while True:
            time.sleep(PERIOD_S)
            self.report()


def read_firmware() -> Firmware:
    folder = firmware_dir()
    images = {name: summary for name, summary in list_images(folder).items() if _is_name(name)}
    takers = tuple(name for name in images_taking_recordings(folder) if name in images)
    return Firmware(fingerprint=fingerprint(folder), images=images, taking_recordings=takers)


def _is_name(word: str) -> bool:
    try:
        _NAME.validate_python(word)
    except ValidationError:
        return False
    return True

# SPDX-License-Identifier: Apache-2.0
"""Building images from the sources in `firmware/`, as docs/reference/firmware.md describes."""

from boardyard_lab.building.image import build_image
from boardyard_lab.building.inputs import Inputs
from boardyard_lab.building.sources import (
    fingerprint,
    firmware_dir,
    images_taking_recordings,
    list_images,
)

__all__ = [
    "Inputs",
    "build_image",
    "fingerprint",
    "firmware_dir",
    "images_taking_recordings",
    "list_images",
]

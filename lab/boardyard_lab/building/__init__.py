# SPDX-License-Identifier: Apache-2.0
"""Building images from the sources in `firmware/`, as docs/firmware.md describes."""

from boardyard_lab.building.image import build_image
from boardyard_lab.building.sources import fingerprint, firmware_dir, list_images

__all__ = ["build_image", "fingerprint", "firmware_dir", "list_images"]

# SPDX-License-Identifier: Apache-2.0
"""Images: the stock one, and the bootable disk that is laid out from any image's parts."""

from boardyard_lab.images.disk import BootDisk, lay_out_disk
from boardyard_lab.images.identity import Identity
from boardyard_lab.images.stock import BuiltImage, build_stock_image

__all__ = ["BootDisk", "BuiltImage", "Identity", "build_stock_image", "lay_out_disk"]

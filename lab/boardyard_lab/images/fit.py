# SPDX-License-Identifier: Apache-2.0
"""Whether an image is for a kind of virtual board. Of a real board, the lab cannot tell."""

from boardyard_lab.errors import WrongImageError
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.inventory import BoardDescription
from boardyard_schemas.experiments import HETERO_KIND, OWN_STOCK_IMAGES, PI_IMAGE, PI_KIND


def check_fit(disk: BootDisk, board: BoardDescription) -> None:
    if board.is_virtual_hetero and (disk.firmware or not disk.is_for_hetero):
        raise WrongImageError(
            f"This image is not for {board.name}, a {HETERO_KIND} board, which boots only a zImage "
            f"with its own dtb and no firmware. Use one such as {OWN_STOCK_IMAGES[HETERO_KIND]}."
        )
    if board.virtual and disk.is_for_hetero and not board.is_virtual_hetero:
        raise WrongImageError(
            f"This image has a {HETERO_KIND} board's dtb, and {board.name} is a {board.kind} "
            f"board. Ask for 'board: {{kind: {HETERO_KIND}}}'."
        )
    if board.is_virtual_pi and not disk.is_for_pi:
        raise WrongImageError(
            f"This image is not for {board.name}, a virtual {PI_KIND}, which boots only a kernel "
            f"with a Pi 3's dtb. Use an image such as {PI_IMAGE}, or another board."
        )
    if board.virtual and disk.is_for_pi and not board.is_virtual_pi:
        raise WrongImageError(
            f"This image has a Raspberry Pi 3's dtb, and {board.name} is a {board.kind} board. "
            f"Ask for 'board: {{kind: {PI_KIND}}}'."
        )

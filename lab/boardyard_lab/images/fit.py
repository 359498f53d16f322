# SPDX-License-Identifier: Apache-2.0
"""Whether an image is for a kind of virtual board. Of a real board, the lab cannot tell."""

from boardyard_lab.errors import WrongImageError
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.inventory import BoardDescription
from boardyard_schemas.experiments import PI_IMAGE, PI_KIND


def check_fit(disk: BootDisk, board: BoardDescription) -> None:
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

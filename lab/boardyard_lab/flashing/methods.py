# SPDX-License-Identifier: Apache-2.0
"""From a board's description to its flasher."""

from pathlib import Path

from boardyard_lab.driving.strategy import BoardStrategy
from boardyard_lab.flashing.protocol import Flasher
from boardyard_lab.flashing.sd_mux import SdMuxFlasher
from boardyard_lab.flashing.settings import (
    FastbootFlashing,
    SdMuxFlashing,
    StrategyFlashing,
    UBootTftpFlashing,
    VirtualMuxFlashing,
)
from boardyard_lab.flashing.tftp import FolderStage, ProviderStage
from boardyard_lab.flashing.uboot_tftp import UBootTftpFlasher
from boardyard_lab.flashing.virtual_mux import VirtualMuxFlasher
from boardyard_lab.flashing.write_only import FastbootFlasher, StrategyFlasher
from boardyard_lab.virtual.wiring import board_dir, tftp_dir


def make_flasher(strategy: BoardStrategy, state_dir: Path) -> Flasher:
    board = strategy.description
    folder = board_dir(state_dir, board.name)
    match settings := board.flashing:
        case UBootTftpFlashing():
            root = tftp_dir(state_dir, board.name) if board.virtual else settings.tftp_dir
            name = f"boardyard-{board.name}.chunk"
            stage = (
                FolderStage(root / name) if root else ProviderStage(strategy.target, folder / name)
            )
            return UBootTftpFlasher(strategy, settings, stage)
        case SdMuxFlashing():
            return SdMuxFlasher(strategy)
        case VirtualMuxFlashing():
            return VirtualMuxFlasher(strategy)
        case FastbootFlashing():
            return FastbootFlasher(strategy, settings, folder)
        case StrategyFlashing():
            return StrategyFlasher(strategy, settings, folder)

# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.interface import BootedBoard

_FULL_SPEED = """
cd /sys/devices/system/cpu/cpufreq && echo 1 >boost
for policy in policy*; do echo performance >$policy/scaling_governor; done
"""


def run_at_full_speed(board: BootedBoard) -> None:
    """For a `virt` board, whose times would otherwise show how the governor treats who waits."""
    board.execute(_FULL_SPEED)

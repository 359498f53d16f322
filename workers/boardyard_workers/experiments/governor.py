# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.interface import BootedBoard

_HOLD = """
cd /sys/devices/system/cpu/cpufreq && echo {boost:d} >boost
for policy in policy*; do echo performance >$policy/scaling_governor; done
"""


def hold_the_clock(board: BootedBoard, *, boost: bool) -> None:
    """At a `virt` board's top level, or times would show how the governor treats whoever waits.

    With `boost` it runs as fast as the host can, and without at one instruction a cycle.
    """
    board.execute(_HOLD.format(boost=boost))

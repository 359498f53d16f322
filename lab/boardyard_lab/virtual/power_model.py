# SPDX-License-Identifier: Apache-2.0
"""Energy as a linear function of hardware activity.

The constants are of the size that a small Cortex-A53 board shows. They are not calibrated against
any board. docs/virtual-boards.md says what the model leaves out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SOURCE = "Boardyard virt power model 1 (uncalibrated), from QEMU's per-core activity"


@dataclass(frozen=True)
class Rail:
    name: str
    static_w: float = 0
    """Drawn whenever the board is on."""
    core_static_w: float = 0
    """Drawn by each core whenever the board is on."""
    core_awake_w: float = 0
    """Added by each core that is not waiting for an interrupt or parked."""
    instruction_nj: float = 0
    access_nj: float = 0
    """Added by each instruction that is a load or a store."""


RAILS = (
    Rail("cpu", core_static_w=0.03, core_awake_w=0.22, instruction_nj=0.08, access_nj=0.05),
    Rail("dram", static_w=0.09, access_nj=0.15),
    Rail("soc", static_w=0.40),
)


def energy_nj(
    cores: int, on_ns: NDArray[np.int64], usage: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each rail's energy in each sample. `usage` is the sum of all cores' `Timeline.consume`."""
    awake_ns, instructions, accesses = usage
    return np.array(
        [
            (rail.static_w + cores * rail.core_static_w) * on_ns
            + rail.core_awake_w * awake_ns
            + rail.instruction_nj * instructions
            + rail.access_nj * accesses
            for rail in RAILS
        ]
    )

# SPDX-License-Identifier: Apache-2.0
"""The paper's model of energy (its section 3.7.4), on the OMAP4460 of its Table 3.6."""

from dataclasses import dataclass

from boardyard_workers.experiments.transkernel.readings import Work

SELF_REFRESH_W = 1.3e-3
IO_W = 5e-3


@dataclass(frozen=True)
class Core:
    hertz: float
    busy_w: float
    idle_w: float
    memory_w: float
    """DRAM's while this core is busy. The paper gives none, so these are solved from the two
    overheads at which its Figure 3.7 breaks even: 3.5 when always busy, and 5.2 at 20%."""

    def busy_s(self, instructions: float, spin_ns: float = 0) -> float:
        """At one cycle an instruction."""
        return instructions / self.hertz + spin_ns / 1e9

    def energy_j(self, busy_s: float, idle_s: float) -> float:
        busy_w = self.busy_w + self.memory_w + IO_W
        return busy_s * busy_w + idle_s * (self.idle_w + SELF_REFRESH_W + IO_W)


CPU = Core(1.2e9, busy_w=630e-3, idle_w=80e-3, memory_w=15.6e-3)
M3 = Core(200e6, busy_w=17e-3, idle_w=1e-3, memory_w=9.0e-3)

PAPERS_USAGE = 0.41
"""The share of busy time at which the paper's overhead of 2.7 gives its saving of 34%."""


def busy_s(work: Work) -> float:
    return _cpu_busy_s(work) + _m3_busy_s(work)


def energy_j(work: Work) -> float:
    """Of a native cycle, or of one that was offloaded whole."""
    if not work.m3_instructions:
        return CPU.energy_j(_cpu_busy_s(work), work.idle_ns / 1e9)
    return CPU.energy_j(_cpu_busy_s(work), 0) + M3.energy_j(_m3_busy_s(work), work.idle_ns / 1e9)


def relative_energy(overhead: float, usage: float) -> float:
    """ARK's against the CPU's, where the CPU would be busy for the share `usage` of the time."""
    stretched = usage * overhead * CPU.hertz / M3.hertz
    return M3.energy_j(stretched, 1 - usage) / CPU.energy_j(usage, 1 - usage)


def _cpu_busy_s(work: Work) -> float:
    return CPU.busy_s(work.cpu_instructions, work.cpu_spin_ns)


def _m3_busy_s(work: Work) -> float:
    return M3.busy_s(work.m3_instructions, work.m3_spin_ns)

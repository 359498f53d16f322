# SPDX-License-Identifier: Apache-2.0
"""What the kernel's meter says of a cycle, in /proc/transkernel."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field

PHASES = ("suspend", "resume")
DEVICES = {
    "SD card": r"\.mmc/.",
    "SD host": r"\.mmc$",
    "USB storage": r"\.usb/usb\d+/.",
    "USB host": r"\.usb(/usb\d+)?$",
    "RTC": r"\.rtc",
    "UART": r"\.serial",
    "virtio": r"\.virtio",
    "Core": "",
}
"""By what their paths in sysfs hold. The last is the PM core, the hand-off and all else."""


@dataclass(frozen=True)
class Work:
    """Instructions that only spin out a delay are not counted: their number is the host's speed."""

    cpu_instructions: int = 0
    m3_instructions: int = 0
    cpu_spin_ns: int = 0
    m3_spin_ns: int = 0
    idle_ns: int = 0

    @property
    def instructions(self) -> int:
        return self.cpu_instructions + self.m3_instructions


def total(works: Iterable[Work]) -> Work:
    return Work(*map(sum, zip(*map(astuple, works), strict=True)))


@dataclass(frozen=True)
class Report:
    """ARK's own account of a phase."""

    outcome: str
    where: str
    context: int
    """That it stopped in. The system call's is 0."""
    contexts: int
    interrupts: int
    identities: int
    amendments: int
    code_bytes: int


@dataclass
class Cycle:
    work: dict[tuple[str, str], Work] = field(default_factory=dict)
    """By phase and device."""
    reports: list[Report] = field(default_factory=list)

    @property
    def whole(self) -> Work:
        """Less virtio, the lab's way in, where one tight loop outweighs all and flatters ARK."""
        return total(work for (_, device), work in self.work.items() if device != "virtio")

    @property
    def fallbacks(self) -> list[Report]:
        return [report for report in self.reports if report.outcome != "finished"]


def read_cycle(text: str) -> Cycle:
    cycle, phase = Cycle(), ""
    stretches = defaultdict(list)
    for kind, *fields in (line.split("\t") for line in text.splitlines()):
        if kind == "phase":
            phase = fields[0]
        elif kind == "ark":
            cycle.reports.append(Report(fields[0], fields[1], *map(int, fields[2:])))
        elif kind == "stretch":
            device = next(name for name, path in DEVICES.items() if re.search(path, fields[6]))
            stretches[phase, device].append(_read_stretch(*map(int, fields[:6])))
    cycle.work = {key: total(works) for key, works in stretches.items()}
    return cycle


def _read_stretch(cpu: int, m3: int, spun: int, _ns: int, idle_ns: int, spin_ns: int) -> Work:
    """Both cores run in one stretch only at a hand-off, and then the busier is taken to spin."""
    if m3 > cpu:
        return Work(cpu, m3 - spun, m3_spin_ns=spin_ns, idle_ns=idle_ns)
    return Work(cpu - spun, m3, cpu_spin_ns=spin_ns, idle_ns=idle_ns)

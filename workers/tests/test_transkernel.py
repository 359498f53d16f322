# SPDX-License-Identifier: Apache-2.0
"""Reading the kernel's meter, and the model of energy beside what its paper says of it."""

import pytest

from boardyard_workers.experiments.transkernel import energy
from boardyard_workers.experiments.transkernel.readings import Work, read_cycle

METER = """\
phase suspend
ark no-rule increment+0x2c/0x68 2 5 7 100 3 4000
stretch 1000 200 0 900 0 0 
stretch 0 5000 3000 900 700 150 /devices/platform/9040000.usb/usb1
stretch 0 60 0 900 0 0 /devices/platform/9040000.usb/usb1/1-1/1-1:1.0/host0
stretch 0 40 0 900 0 0 /devices/platform/9040000.usb
stretch 99999 0 0 900 0 0 /devices/platform/9060000.virtio
phase resume
stretch 800 0 300 900 0 20 /devices/platform/9030000.mmc/mmc_host/mmc0/mmc0:4567
""".replace(" ", "\t")  # noqa: W291


def test_stretches_go_to_their_devices_without_what_only_spins():
    cycle = read_cycle(METER)
    assert cycle.work == {
        ("suspend", "Core"): Work(1000, 200),
        ("suspend", "USB host"): Work(0, 2040, m3_spin_ns=150, idle_ns=700),
        ("suspend", "USB storage"): Work(0, 60),
        ("suspend", "virtio"): Work(99999),
        ("resume", "SD card"): Work(500, cpu_spin_ns=20),
    }
    assert cycle.whole.instructions == 3800
    assert [(each.outcome, each.context) for each in cycle.fallbacks] == [("no-rule", 2)]


@pytest.mark.parametrize(
    ("overhead", "usage", "share"),
    [(3.5, 1, 1), (5.2, 0.2, 1), (2.7, 1, 0.77), (2.7, energy.PAPERS_USAGE, 0.66)],
)
def test_the_model_agrees_with_the_paper(overhead, usage, share):
    """The third, that busy work takes 23% less, is the one that no constant was solved from."""
    assert energy.relative_energy(overhead, usage) == pytest.approx(share, abs=0.005)


def test_a_cycle_is_priced_by_the_core_that_had_it():
    native = Work(cpu_instructions=1_200_000, idle_ns=10**8)
    offloaded = Work(cpu_instructions=12_000, m3_instructions=2_000_000, idle_ns=10**8)
    assert energy.energy_j(native) == pytest.approx(0.6506e-3 + 8.63e-3)
    assert energy.energy_j(offloaded) == pytest.approx(0.006506e-3 + 0.31e-3 + 0.73e-3)

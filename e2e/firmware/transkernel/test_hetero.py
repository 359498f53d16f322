# SPDX-License-Identifier: Apache-2.0
"""Linux on a hetero board, suspending its devices under ARK and taking them back."""

import random

import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import BadRequestError, WrongImageError
from boardyard_workers.experiments.transkernel.readings import read_cycle

SETTINGS = "/sys/module/transkernel/parameters"
COLD_PATHS = "/sys/devices/platform/cold-paths"


@pytest.fixture(scope="module")
def hetero(boot):
    with boot("lab-hetero", "hetero") as booted:
        booted.output("until [ -b /dev/sda -a -b /dev/mmcblk0 ]; do sleep 0.1; done")
        booted.output(f"echo ark >{SETTINGS}/mode; echo 20000 >{SETTINGS}/patience_ms")
        yield booted


def cycle(hetero):
    done = read_cycle(hetero.output("echo mem >/sys/power/state && cat /proc/transkernel"))
    assert hetero.output("cat /proc/sys/kernel/tainted") == "0\n", hetero.output("dmesg")
    return done


def assert_media_work(hetero):
    for name, node in (("sd", "mmcblk0"), ("usb", "sda")):
        medium, block = hetero.board.rig.medium(name), random.randbytes(512)
        medium.write(0, block)
        hetero.output(f"dd if=/dev/{node} of=/dev/{node} count=1 seek=8 iflag=direct oflag=direct")
        assert medium.read(8 * 512, 512) == block


@pytest.mark.parametrize("at_once", [0, 1])
def test_the_m3_does_both_phases_while_the_cpu_is_stopped(hetero, at_once):
    core = hetero.board.rig.peripheral_core()
    hetero.output(f"echo {at_once} >/sys/power/pm_async")
    before, done, after = core.counts(), cycle(hetero), core.counts()
    assert [report.outcome for report in done.reports] == ["finished"] * 2
    assert all(report.contexts > 1 and report.interrupts for report in done.reports)
    assert (after.hand_overs - before.hand_overs, after.sleeps - before.sleeps) == (2, 1)
    assert after.device_accesses - before.device_accesses > 100
    assert after.most_instructions_while_stopped < 10
    assert all(work.cpu_instructions == 0 for (_, of), work in done.work.items() if of != "Core")
    assert_media_work(hetero)
    assert hetero.board.rig.run_on_console("echo $((6 * 7))", Deadline(30)) == ("42", 0)


def test_jiffies_keep_pace_with_the_clock(hetero):
    """Counted by ARK and again by Linux's tick, they would gain a tenth of a second a cycle."""

    def lead_s():
        listing = "grep -m1 '^now at' /proc/timer_list; grep -m1 '^jiffies' /proc/timer_list"
        words = hetero.output(listing).split()
        return int(words[-1]) / 100 - int(words[2]) / 1e9

    before = max(lead_s() for _ in range(5))
    for _ in range(5):
        cycle(hetero)
    assert max(lead_s() for _ in range(5)) == pytest.approx(before, abs=0.15)


@pytest.mark.parametrize("context", ["syscall", "work", "tasklet", "timer", "irq"])
@pytest.mark.parametrize(
    ("phase", "deed", "outcome"),
    [("suspend", "instruction", "no-rule"), ("resume", "warning", "cold-path")],
)
def test_linux_finishes_from_any_context(hetero, context, phase, deed, outcome):
    completed = int(hetero.output(f"cat {COLD_PATHS}/completed"))
    hetero.output(f"echo {phase} {context} {deed} >{COLD_PATHS}/trip")
    (fallback,) = cycle(hetero).fallbacks
    assert fallback.outcome == outcome
    assert int(hetero.output(f"cat {COLD_PATHS}/completed")) == completed + 1
    assert_media_work(hetero)


@pytest.mark.parametrize("access", [1, 9, 30, 70])
def test_linux_repeats_an_access_that_has_faulted(hetero, access):
    hetero.board.rig.peripheral_core().fail_access(access)
    assert [report.outcome for report in cycle(hetero).fallbacks] == ["fault"]
    assert_media_work(hetero)


def test_linux_waits_for_a_device_that_ark_has_given_up_on(hetero):
    hetero.board.rig.peripheral_core().silence("sd", 2500)
    hetero.output(f"echo 500 >{SETTINGS}/patience_ms")
    try:
        assert cycle(hetero).reports[0].outcome == "no-answer"
    finally:
        hetero.output(f"echo 20000 >{SETTINGS}/patience_ms")
    assert_media_work(hetero)


def suspend_with_the_card_pulled(hetero):
    card = hetero.board.rig.medium("sd")
    card.pull()
    status, said = hetero.run("echo mem >/sys/power/state")
    # Linux takes a card that is back before it was missed for the old one, already set up.
    hetero.output("while [ -b /dev/mmcblk0 ]; do sleep 0.1; done")
    card.insert()
    hetero.output("until dd if=/dev/mmcblk0 of=/dev/null count=1 iflag=direct; do sleep 0.1; done")
    return status, "No medium found" in said


def test_a_suspend_that_a_driver_refuses_is_undone(hetero):
    # The driver refuses only in the 200 ms before Linux misses the card.
    tries = (suspend_with_the_card_pulled(hetero) for _ in range(10))
    assert next((ending for ending in tries if ending != (0, False)), None) == (1, True)
    assert not cycle(hetero).fallbacks
    assert_media_work(hetero)


def test_wrong_settings_and_orders_are_refused(hetero):
    for write in (f"fast >{SETTINGS}/mode", f"0 >{SETTINGS}/sleep_ms", f"a b >{COLD_PATHS}/trip"):
        assert hetero.run(f"echo {write}")[0] != 0
    with pytest.raises(BadRequestError, match="one of uart, rtc"):
        hetero.board.rig.peripheral_core().silence("wifi", 1)
    with pytest.raises(BadRequestError, match="not an rpi3"), hetero.board.rig.tamper(0, 1):
        pass


def test_its_image_is_for_no_other_board(boot):
    with pytest.raises(WrongImageError, match="kind: hetero"), boot("lab-hetero", "one"):
        pass

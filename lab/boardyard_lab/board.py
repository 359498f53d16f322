# SPDX-License-Identifier: Apache-2.0
"""Boards in the hands of whoever holds their lease."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from boardyard_lab.bare_metal import BareMetalProgram, start_and_listen
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress, quietly
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.driving.target import build_strategy, runner_address, service_address
from boardyard_lab.driving.watcher import watch_console
from boardyard_lab.errors import (
    BadRequestError,
    FirmwareError,
    ImageError,
    LabError,
    PowerLostError,
    cleaning_up,
)
from boardyard_lab.flashing.boot_firmware import FirmwareProgrammer, check_takes_firmware
from boardyard_lab.flashing.methods import make_flasher
from boardyard_lab.flashing.protocol import Flasher, FlashResult
from boardyard_lab.flashing.uboot_tftp import UBootTftpFlasher
from boardyard_lab.gpu_faults import Gpu
from boardyard_lab.hetero_faults import PeripheralCore
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.images.fit import check_fit
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.meters.protocol import Meter
from boardyard_lab.meters.scpi import ScpiMeter
from boardyard_lab.meters.sensors import SensorMeter
from boardyard_lab.meters.settings import (
    ScpiSettings,
    SensorSettings,
    SigrokSettings,
    VirtualMeterSettings,
)
from boardyard_lab.meters.sigrok import SigrokMeter
from boardyard_lab.meters.virtual import VirtualMeter
from boardyard_lab.places import Coordinator
from boardyard_lab.probe import Probe
from boardyard_lab.rig import Rig
from boardyard_lab.runner import Runner, start_command
from boardyard_lab.sites import Site, locked, site_of
from boardyard_lab.storing.on_disk import DiskStore
from boardyard_lab.virtual.qemu_build import build_qemu

_CONNECT_S = 15
_SERIAL_SERVER_S = 5
_READ_BOOT_ID = "cat /proc/sys/kernel/random/boot_id"
_IS_QEMU = "grep -qs linux,dummy-virt /sys/firmware/devicetree/base/compatible"


class Board:
    """A locked place. Failures are LabError or ImageError, with the last lines of the console.

    Once `flash` or `boot` has failed or been interrupted, the board can only be powered off,
    or start over.
    """

    working_folder = "/tmp/work"

    def __init__(self, strategy: BoardStrategy, site: Site, state_dir: Path) -> None:
        self.description = strategy.description
        self.strategy = strategy
        self._site = site
        self._state_dir = state_dir
        self._boot_id: str | None = None
        self._booted: BootDisk | None = None

    @cached_property
    def flasher(self) -> Flasher:
        return make_flasher(self.strategy, self._state_dir)

    @property
    def runner_address(self) -> tuple[str, int]:
        return runner_address(self.strategy.target, self.description)

    def watch_console(self, on_bytes: Callable[[bytes], None]) -> AbstractContextManager[None]:
        """While the block runs, what the board prints is passed to `on_bytes`, from any thread."""
        return watch_console(self.strategy.serial, on_bytes)

    def flash(
        self, disk: BootDisk, deadline: Deadline, progress: Progress = quietly
    ) -> FlashResult:
        """Write whatever the board lacks of the image, and verify it if the method can."""
        with deadline.paused():
            changed = self.prepare_for(disk, progress)
        if disk.firmware and self.strategy.has_bootloader:
            self._try_firmware(deadline)
        return replace(self.flasher.flash(disk.path, deadline, progress), firmware_changed=changed)

    def prepare_for(self, disk: BootDisk, progress: Progress = quietly) -> bool:
        """All of flashing that comes before the disk. Returns whether the firmware changed."""
        check_fit(disk, self.description)
        if self.description.boots_directly:
            build_qemu(progress)
        return self.write_firmware(disk.firmware, progress)

    def write_firmware(self, firmware: Path | None, progress: Progress = quietly) -> bool:
        """None stands for the board's default. Returns whether anything had to be written."""
        if firmware:
            check_takes_firmware(self.description)
            build_qemu(progress)
        self.strategy.bootloader_blame = FirmwareError if firmware else LabError
        return bool(self.description.virtual) and self._programmer.program(firmware)

    @cached_property
    def _programmer(self) -> FirmwareProgrammer:
        return FirmwareProgrammer(self.strategy)

    def _try_firmware(self, deadline: Deadline) -> None:
        try:
            self.strategy.transition(State.BOOTLOADER, deadline)
        except PowerLostError as error:
            if not self._programmer.board_switched_itself_off():
                raise
            raise FirmwareError(f"The image's firmware switched the board off. {error}") from error

    def boot(self, disk: BootDisk, deadline: Deadline) -> Runner:
        """Boot afresh, check that `disk` is what came up, and connect to its runner."""
        self.start_system(None, deadline)
        with ExitStack() as stack:
            runner = stack.enter_context(self.start_runner(disk, deadline))
            with self._recognising(deadline):  # by the runner, which is quicker than the console
                disk.identity.check(runner.output(f"{disk.identity.probe}; true", deadline))
            stack.pop_all()
        self._booted = disk
        return runner

    def run_bare_metal(self, program: BareMetalProgram, deadline: Deadline) -> tuple[str, int]:
        """Restarts the board for it, and returns its output and status. The board ends up off."""
        if not isinstance(flasher := self.flasher, UBootTftpFlasher):
            raise BadRequestError(
                f"{self.description.name} is not flashed through U-Boot and TFTP, "
                "which is how a bare-metal program gets there."
            )
        flasher.load(program.contents(), deadline)
        with cleaning_up(self.power_off):
            return start_and_listen(self.strategy, program, deadline)

    def boot_again(self, deadline: Deadline) -> Runner:
        """The image that it booted last. If that boot was remembered, this one takes its place."""
        assert self._booted
        runner = self.boot(self._booted, deadline.at_most(self.description.timeouts.boot_s))
        if self._boot_id:
            self.remember_boot(runner, deadline)
        return runner

    def open_store(self) -> DiskStore:
        """Of a board that has booted."""
        assert self._booted
        return DiskStore(self.description.name, self._booted)

    @property
    def rig(self) -> Rig:
        rig = Rig(self.description.name, console=self._run_on_console)
        if not self.description.virtual:
            return rig
        daemon = self.strategy.daemon
        if not self.description.boots_directly:
            return replace(rig, virtual_gpu=Gpu(daemon), virtual_probe=Probe(daemon))
        core = PeripheralCore(daemon) if self.description.is_virtual_hetero else None
        return replace(rig, daemon=daemon, virtual_core=core)

    def _run_on_console(self, command: str, deadline: Deadline) -> tuple[str, int]:
        failure = f"The shell on the console of {self.description.name} did not answer"
        with self.strategy.step(ImageError, failure, deadline):
            return self.strategy.run(command, deadline)

    def start_system(self, disk: BootDisk | None, deadline: Deadline) -> None:
        """Boot afresh to a shell. With no `disk`, whatever comes up will do."""
        strategy, name = self.strategy, self.description.name
        if strategy.status is State.SHELL:
            strategy.transition(State.OFF)
        strategy.transition(State.SHELL, deadline)
        with self._recognising(deadline):
            if self.description.is_physical and strategy.run(_IS_QEMU, deadline)[1] == 0:
                raise LabError(
                    f"{name} is QEMU, whose numbers must not pass for measured. "
                    "Give it 'emulated: true'."
                )
            if disk:
                disk.identity.check(strategy.run(disk.identity.probe, deadline)[0])

    def start_runner(self, disk: BootDisk, deadline: Deadline) -> Runner:
        host, port = self.runner_address
        failure = f"The image did not start the runner on {self.description.name}"
        with self.strategy.step(ImageError, failure, deadline):
            start = start_command(port, self.description.own_address)
            said, status = self.strategy.run(f"{disk.runner_bootstrap} && {start}", deadline)
            if status:
                # The wrong image would be the better explanation.
                disk.identity.check(self.strategy.run(disk.identity.probe, deadline)[0])
                raise ImageError(f"{failure}: a command ended with status {status}. {said[-300:]}")
            return Runner.connect(host, port, deadline)

    def _recognising(self, deadline: Deadline) -> AbstractContextManager[None]:
        failure = f"The image was not recognised on {self.description.name}"
        return self.strategy.step(ImageError, failure, deadline)

    def connect(self) -> Runner:
        """A further connection to the runner of a board that has booted."""
        return Runner.connect(*self.runner_address, Deadline(_CONNECT_S))

    def remember_boot(self, runner: Runner, deadline: Deadline) -> None:
        self._boot_id = runner.output(_READ_BOOT_ID, deadline)

    def rejoin(self, deadline: Deadline) -> Runner:
        """Connect again, and make sure that the boot is still the one that was remembered."""
        with ExitStack() as stack:
            runner = stack.enter_context(self.connect())
            if runner.output(_READ_BOOT_ID, deadline) != self._boot_id:
                raise LabError(f"{self.description.name} has restarted since the last run.")
            stack.pop_all()
        return runner

    def attend_console(self, keys: bytes, seconds: float) -> None:
        """Type `keys`, then read for a moment: some consoles can be watched only while read."""
        self.strategy.attend(keys, seconds)

    def power_on(self) -> None:
        """From off, and leave it to boot by itself."""
        self.strategy.transition(State.ON)

    def start_over(self) -> None:
        """Power off, and forget any failure. For a person, who has seen its cause."""
        self.power_off()
        self.strategy.forget_failure()

    def power_off(self) -> None:
        self.strategy.transition(State.OFF)

    @cached_property
    def meter(self) -> Meter | None:
        """Not touched until it is used."""
        settings, origin = self.description.meter, self.description.power_origin
        if settings is None or origin is None:
            return None
        match settings:
            case VirtualMeterSettings():
                address = service_address(self.strategy.target, "meter")
                name = self.description.name if self._site.kind == "lock" else self._site.place
                return VirtualMeter(name, settings, *address)
            case SigrokSettings():
                return SigrokMeter(settings, origin)
            case ScpiSettings():
                return ScpiMeter(settings, origin)
            case SensorSettings():
                return SensorMeter(settings, origin, self.connect)


@contextmanager
def open_boards(
    descriptions: Sequence[BoardDescription], *, coordinator: str, holder: str, state_dir: Path
) -> Iterator[list[Board]]:
    """Lock all the places or none, adopting locks that `holder` already has.

    On the way out, whatever happened, every board is powered off and every place unlocked.
    `state_dir` is the folder that the virtual-board daemon was given.
    """
    with ExitStack() as stack:
        held = []
        for description in descriptions:
            site = site_of(description, coordinator)
            places = stack.enter_context(locked(site, holder))
            _await_serial_server(places, site.place)
            held.append((build_strategy(description, places, site.place), site))
        boards = []
        for strategy, site in held:
            stack.callback(strategy.target.cleanup)
            boards.append(Board(strategy, site, state_dir))
            stack.enter_context(cleaning_up(boards[-1].power_off))
        yield boards


def _await_serial_server(places: Coordinator, place: str) -> None:
    """An exporter starts ser2net when the place is locked, and then tells its port."""
    patience = Deadline(_SERIAL_SERVER_S)
    while not patience.expired and any(
        each.cls == "NetworkSerialPort" and each.available and each.args.get("port") is None
        for each in places.resources(place)
    ):
        time.sleep(0.1)

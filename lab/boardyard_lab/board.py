# SPDX-License-Identifier: Apache-2.0
"""Boards in the hands of whoever holds their lease."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from labgrid import Target
from labgrid.resource import NetworkSerialPort

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress, quietly
from boardyard_lab.driving.flashing import Flasher, FlashResult
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.driving.target import build_target, service_address
from boardyard_lab.driving.uboot_tftp import UBootTftpFlasher
from boardyard_lab.driving.watcher import watch_serial_port
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.images.disk import BootDisk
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
from boardyard_lab.runner import Runner, start_command
from boardyard_lab.virtual.wiring import tftp_dir

__all__ = ["Board", "FlashResult", "open_boards"]

_CONNECT_S = 15

_log = logging.getLogger(__name__)


class Board:
    """A locked place. Failures are LabError or ImageError, with the last lines of the console.

    Once `flash` or `boot` has failed or been interrupted, the board can only be powered off.
    """

    def __init__(self, description: BoardDescription, target: Target, state_dir: Path) -> None:
        self.description = description
        self._target = target
        self.meter = self._meter()
        """Not touched until it is used."""
        self._strategy: BoardStrategy = target.get_strategy()
        self._flasher: Flasher = UBootTftpFlasher(
            self._strategy.bootloader, description.flashing, tftp_dir(state_dir, description.name)
        )

    def watch_console(self, on_bytes: Callable[[bytes], None]) -> AbstractContextManager[None]:
        """While the block runs, a thread passes everything that the board prints to `on_bytes`."""
        return watch_serial_port(self._target.get_resource(NetworkSerialPort), on_bytes)

    def flash(
        self, disk: BootDisk, deadline: Deadline, progress: Progress = quietly
    ) -> FlashResult:
        """Write whatever the board's disk lacks of the image, and verify it."""
        self._strategy.transition(self._flasher.needs, deadline)
        with self._strategy.step(LabError, f"{self._target.name} was not flashed", deadline):
            return self._flasher.flash(disk.path, deadline, progress)

    def boot(self, disk: BootDisk, deadline: Deadline) -> Runner:
        """Boot afresh, check that `disk` is what came up, and connect to its runner."""
        host, port = service_address(self._target, "runner")
        self._strategy.transition(State.BOOTLOADER, deadline)
        self._strategy.transition(State.SHELL, deadline)
        failure = f"The image did not start the runner on {self._target.name}"
        with self._strategy.step(ImageError, failure, deadline):
            disk.identity.check(self._run(disk.identity.probe, deadline)[0])
            for command in (disk.runner_bootstrap, start_command(port)):
                if status := self._run(command, deadline)[1]:
                    raise ImageError(f"{failure}: a command ended with status {status}.")
            return Runner.connect(host, port, deadline)

    def connect(self) -> Runner:
        """A further connection to the runner of a board that has booted."""
        return Runner.connect(*service_address(self._target, "runner"), Deadline(_CONNECT_S))

    def power_off(self) -> None:
        self._strategy.transition(State.OFF)

    def _meter(self) -> Meter | None:
        settings, origin = self.description.meter, self.description.power_origin
        if settings is None or origin is None:
            return None
        match settings:
            case VirtualMeterSettings():
                address = service_address(self._target, "meter")
                return VirtualMeter(self.description.name, settings, *address)
            case SigrokSettings():
                return SigrokMeter(settings, origin)
            case ScpiSettings():
                return ScpiMeter(settings, origin)
            case SensorSettings():
                return SensorMeter(settings, origin, self.connect)

    def _run(self, command: str, deadline: Deadline) -> tuple[str, int]:
        lines, _, status = self._strategy.shell.run(
            command, timeout=deadline.remaining_s + 1, decodeerrors="replace"
        )
        return "\n".join(lines), status


@contextmanager
def open_boards(
    descriptions: Sequence[BoardDescription], *, coordinator: str, holder: str, state_dir: Path
) -> Iterator[list[Board]]:
    """Lock all the places or none, adopting locks that `holder` already has.

    On the way out, whatever happened, every board is powered off and every place unlocked.
    `state_dir` is the folder that the virtual-board daemon was given.
    """
    with ExitStack() as stack:
        places = stack.enter_context(closing(Coordinator(coordinator)))
        targets = []
        for description in descriptions:
            stack.enter_context(_finally(partial(places.unlock, description.name, holder)))
            places.lock(description.name, holder)
            targets.append(build_target(description, places.resources(description.name)))
        boards = []
        for description, target in zip(descriptions, targets, strict=True):
            stack.callback(target.cleanup)
            boards.append(Board(description, target, state_dir))
            stack.enter_context(_finally(boards[-1].power_off))
        yield boards


@contextmanager
def _finally(clean_up: Callable[[], None]) -> Iterator[None]:
    """Like `finally`, except that a failed clean-up does not hide the failure before it."""
    try:
        yield
    except BaseException:
        try:
            clean_up()
        except LabError as error:
            _log.warning("Clean-up failed: %s", error)
        raise
    clean_up()

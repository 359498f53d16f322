# SPDX-License-Identifier: Apache-2.0
"""One virtual board: a disk and firmware that last, and processes while the power is on."""

import asyncio
import os
import time
from abc import ABC, abstractmethod
from asyncio.subprocess import PIPE, Process
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from boardyard_lab.errors import BadRequestError, LabError
from boardyard_lab.virtual.access_log import AccessLog, append_line
from boardyard_lab.virtual.bridged_devices import MODEL_FAILED_STATUS, Attachment, last_line
from boardyard_lab.virtual.children import start_child
from boardyard_lab.virtual.flash_chip import FlashChip
from boardyard_lab.virtual.meter_feed import MeterFeed
from boardyard_lab.virtual.rings import Activity, create_activity
from boardyard_lab.virtual.sampler import MAX_BACKLOG_NS
from boardyard_lab.virtual.serial_port import SerialPort
from boardyard_lab.virtual.wiring import Wiring, board_dir

_START_LIMIT_S = 10
_MAX_UNTYPED_BYTES = 1 << 20
# The UART sends a byte at a time. A short pause after each read gathers them.
_GATHER_S = 0.01


class PowerIsOnError(LabError):
    pass


class Machine(ABC):
    def __init__(self, wiring: Wiring, state_dir: Path) -> None:
        self.name = wiring.description.name
        self._hardware = wiring.hardware
        self._history: list[Activity] = []
        self.meter = MeterFeed(self._history, wiring.hardware.cores)
        self._power_log = state_dir / "power.jsonl"
        self._folder = folder = board_dir(state_dir, self.name)
        folder.mkdir(parents=True, exist_ok=True)
        self._qemu_log = folder / "qemu.log"
        self._disk = folder / "disk.img"
        with self._disk.open("ab") as file:
            file.truncate(wiring.hardware.disk_mib << 20)
        self.chip = FlashChip(folder / "firmware.bin")
        self.cause = "the daemon started"
        """Of the last change of power."""
        self.access_log = AccessLog(folder / "access.jsonl")
        self.serial_port = SerialPort(self._type, self.access_log)
        self._switching = asyncio.Lock()
        self._qemu: Process | None = None
        self._running: asyncio.Task[None] | None = None

    @property
    def is_on(self) -> bool:
        return self._qemu is not None

    async def switch_on(self) -> None:
        """Return once the first core runs. Raises LabError if QEMU does not get that far."""
        async with self._switching:
            if self.is_on:
                return
            activity = await self._start()
            try:
                async with asyncio.timeout(_START_LIMIT_S):
                    await self._await_start(activity)
            except (LabError, TimeoutError) as error:
                await self._stop("QEMU did not start")
                said = self._qemu_log.read_text()[-500:]
                raise LabError(f"QEMU did not start. {said}") from error

    async def switch_off(self, cause: str = "switch") -> None:
        """Cut the power at once, and return when QEMU has gone."""
        async with self._switching:
            await self._stop(cause)

    async def write_firmware(self, firmware: bytes | None) -> None:
        """None brings the default back."""
        async with self._switching:
            if self.is_on:
                raise PowerIsOnError(f"{self.name} is on. Switch it off to write its firmware.")
            await asyncio.to_thread(self.chip.write, firmware)

    async def order_device(self, name: str, line: bytes) -> dict[str, Any]:
        """Passes a line to the model of a bridged device, and returns its answer."""
        raise BadRequestError(f"{self.name} has no bridged devices. Use a board of kind virt.")

    @abstractmethod
    async def _put_together(self, power: AsyncExitStack, rings_fd: int) -> Attachment:
        """QEMU's whole command. `power` takes whatever must end with QEMU."""

    @abstractmethod
    async def _await_start(self, activity: Activity) -> None:
        """Raises LabError if QEMU ends first."""

    def _last_words(self) -> str:
        """Of its device models."""
        return ""

    async def _start(self) -> Activity:
        if self._running:
            await asyncio.shield(self._running)  # until the last models have gone
        activity, rings_fd = create_activity(self._hardware.cores, time.monotonic_ns())
        try:
            async with AsyncExitStack() as starting:
                self._qemu = await self._start_processes(starting, rings_fd)
                models = starting.pop_all()
        except OSError as error:
            raise LabError(f"QEMU did not start: {error}") from error
        finally:
            os.close(rings_fd)
        activity.on_ns = time.monotonic_ns()
        oldest_ns = activity.on_ns - MAX_BACKLOG_NS
        self._history[:] = [past for past in self._history if (past.off_ns or 0) > oldest_ns]
        self._history.append(activity)
        self._running = asyncio.create_task(self._run(self._qemu, models))
        self._log_power("on", activity.on_ns, "switch", self._qemu.pid)
        return activity

    async def _start_processes(self, models: AsyncExitStack, rings_fd: int) -> Process:
        attachment = await self._put_together(models, rings_fd)
        with self._qemu_log.open("wb") as log:
            return await start_child(
                attachment.options,
                stdin=PIPE,
                stdout=PIPE,
                stderr=log,
                pass_fds=attachment.fds,
            )

    async def _stop(self, cause: str) -> None:
        if qemu := self._qemu:
            with suppress(ProcessLookupError):
                qemu.kill()
            self._mark_off(qemu, cause)
        if self._running:
            await asyncio.shield(self._running)

    async def _run(self, qemu: Process, models: AsyncExitStack) -> None:
        assert qemu.stdout
        async with models:
            while output := await qemu.stdout.read(1 << 16):
                self.serial_port.broadcast(output)
                await asyncio.sleep(_GATHER_S)
            status = await qemu.wait()
            cause = f"QEMU ended with status {status}" if status else "guest"
            if status == MODEL_FAILED_STATUS:
                cause = last_line(self._qemu_log).partition(": ")[2]
                # Whoever has the board reads its console, and has no other way to learn why.
                notice = f"\r\nThe lab cut the power: {cause}.{self._last_words()}\r\n"
                self.serial_port.broadcast(notice.encode())
            self._mark_off(qemu, cause)

    def _mark_off(self, qemu: Process, cause: str) -> None:
        if self._qemu is qemu:
            self._qemu = None
            self._history[-1].off_ns = off_ns = time.monotonic_ns()
            self._log_power("off", off_ns, cause, qemu.pid)

    def _type(self, data: bytes) -> None:
        uart = self._qemu.stdin if self._qemu else None
        if uart and uart.transport.get_write_buffer_size() < _MAX_UNTYPED_BYTES:
            uart.write(data)

    def _log_power(self, power: str, monotonic_ns: int, cause: str, pid: int) -> None:
        self.cause = cause
        entry = {
            "time": datetime.now(UTC).isoformat(),
            "monotonic_ns": monotonic_ns,
            "board": self.name,
            "power": power,
            "cause": cause,
            "pid": pid,
        }
        append_line(self._power_log, entry)

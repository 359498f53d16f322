# SPDX-License-Identifier: Apache-2.0
"""What the lab can do to a board's hardware while it runs, which is most on a virtual one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from boardyard_lab.daemon_link import DaemonLink
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import BadRequestError, cleaning_up
from boardyard_lab.gpu_faults import Gpu
from boardyard_lab.hetero_faults import PeripheralCore
from boardyard_lab.media import MEDIA, Medium
from boardyard_lab.probe import Probe
from boardyard_schemas.experiments import HETERO_KIND, PI_KIND


@dataclass
class Tampering:
    fired: bool = False
    """Whether a read was changed. It is known once the block has ended."""


@dataclass(frozen=True)
class Rig:
    """Any board has one. What its hardware does not allow raises BadRequestError."""

    board: str
    daemon: DaemonLink | None = None
    """None unless it is a virtual Pi or a hetero board."""
    virtual_gpu: Gpu | None = None
    virtual_core: PeripheralCore | None = None
    console: Callable[[str, Deadline], tuple[str, int]] | None = None
    virtual_probe: Probe | None = None

    def probe(self) -> Probe:
        if self.virtual_probe is None:
            raise BadRequestError(
                f"The lab cannot look into {self.board}. Run this on a virtual virt board."
            )
        return self.virtual_probe

    def run_on_console(self, command: str, deadline: Deadline) -> tuple[str, int]:
        """Types it into the shell on the serial console, and returns its output and status."""
        if self.console is None:
            raise BadRequestError(f"{self.board} has no serial console.")
        return self.console(command, deadline)

    def peripheral_core(self) -> PeripheralCore:
        if self.virtual_core is None:
            raise BadRequestError(
                f"{self.board} has no peripheral core. Run this on a board of kind {HETERO_KIND}."
            )
        return self.virtual_core

    def gpu(self) -> Gpu:
        if self.virtual_gpu is None:
            raise BadRequestError(
                f"{self.board} has no GPU that the lab can break. Run this on a virtual virt board."
            )
        return self.virtual_gpu

    def medium(self, name: str) -> Medium:
        daemon = self._reach("medium that the lab can reach")
        if name not in MEDIA:
            raise BadRequestError(f"There is no medium {name!r}. Write 'sd' or 'usb'.")
        return Medium(daemon, name)

    @contextmanager
    def tamper(self, address: int, flip: int, skip: int = 0) -> Iterator[Tampering]:
        daemon = self._reach("registers that the lab can tamper with")
        started = daemon.ask_json("POST", "tamperings", address=address, flip=flip, skip=skip)
        tampering = Tampering()

        def stop() -> None:
            tampering.fired = daemon.ask_json("DELETE", f"tamperings/{started['number']}")["fired"]

        with cleaning_up(stop):
            yield tampering

    def _reach(self, what: str) -> DaemonLink:
        if self.daemon is None:
            raise BadRequestError(
                f"{self.board} has no {what}. Run this on a virtual board of kind {PI_KIND}."
            )
        return self.daemon

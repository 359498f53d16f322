# SPDX-License-Identifier: Apache-2.0
"""What the lab can do to a virtual board's hardware while it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from boardyard_lab.daemon_link import DaemonLink
from boardyard_lab.errors import BadRequestError, cleaning_up
from boardyard_lab.gpu_faults import Gpu
from boardyard_lab.media import MEDIA, Medium
from boardyard_schemas.experiments import PI_KIND


@dataclass
class Tampering:
    fired: bool = False
    """Whether a read was changed. It is known once the block has ended."""


@dataclass(frozen=True)
class Rig:
    """Any board has one. What its hardware does not allow raises BadRequestError."""

    board: str
    daemon: DaemonLink | None = None
    """None unless it is a virtual Pi."""
    virtual_gpu: Gpu | None = None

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

# SPDX-License-Identifier: Apache-2.0
"""A virtual board's GPU, watched and broken from outside the board."""

import json
from dataclasses import dataclass
from typing import Literal

from boardyard_lab.daemon_link import DaemonLink

GpuFault = Literal["page-table", "lost-interrupt"]

_PATH = "devices/gpu"


@dataclass(frozen=True)
class GpuCounts:
    """Since power-on, as the model of the GPU counted them."""

    register_accesses: int
    compute_jobs: int
    """That ran to their end, with an interrupt or without."""
    instructions: int
    mmu_faults: int
    """Accesses that faulted. One instruction can make up to 16."""
    faults_fired: int
    resets: int
    resets_in_mid_job: int
    """That cut a running job short. A job that had hung was not running."""
    writes_digest: int = 0
    """Of the registers and values written since `forget_writes`, in their order."""
    is_claimed: bool = False
    """Whether the secure world has it now."""


@dataclass(frozen=True)
class Gpu:
    """Each method raises BadRequestError unless the board is on, with its bridged devices."""

    daemon: DaemonLink

    def inject(self, fault: GpuFault, after_jobs: int) -> None:
        """Arms one fault, in place of any other, for the job after so many more compute jobs.

        "page-table" clears, in the board's RAM, the valid bit of the entry that the job's first
        load or store is about to use. "lost-interrupt" ends the job without its interrupt.
        """
        self.daemon.ask("POST", _PATH, f"inject {fault} {after_jobs}".encode())

    def disarm(self) -> None:
        self.daemon.ask("POST", _PATH, b"disarm")

    def forget_writes(self) -> None:
        self.daemon.ask("POST", _PATH, b"forget-writes")

    def counts(self) -> GpuCounts:
        return GpuCounts(**json.loads(self.daemon.ask("GET", _PATH)))

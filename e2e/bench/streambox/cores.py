# SPDX-License-Identifier: Apache-2.0
"""Whether our cores share a cache. A hypervisor changes that from one second to the next."""

import os
from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import Progress, provide
from boardyard_lab.debian.sets import CPLUSPLUS

FAR_NS = 200
"""On an EPYC, a round trip takes about 65 ns within a core complex, and 450 ns between two."""


class Cores:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._program = folder / "cores"
        flags = ("-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-static")
        gcc = provide(CPLUSPLUS, progress).program("gcc")
        run_tool([gcc, *flags, Path(__file__).with_suffix(".c"), "-o", self._program])

    def are_far(self) -> bool:
        cores = [str(core) for core in os.sched_getaffinity(0)]
        return len(cores) > 1 and int(run_tool([self._program, *cores[:2]])) > FAR_NS

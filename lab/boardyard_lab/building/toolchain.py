# SPDX-License-Identifier: Apache-2.0
"""Running make with Debian's compilers, and with nothing of the caller's environment."""

import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.debian import BUILD_TOOLS, COMPILERS, UNPACKERS, Progress, Tools, provide
from boardyard_lab.errors import BuildError
from boardyard_lab.images.tree import FIXED_TIME_S

_SHAPE_THE_CODE = (
    *("gcc-12-aarch64-linux-gnu", "binutils-aarch64-linux-gnu"),
    "libc6-dev-arm64-cross",
)
_ERROR = re.compile(r"\berror\b[: ]|undefined reference|^ERROR|\*\*\* (?!\[)", re.IGNORECASE)
_QUOTED_LINES = 12


@dataclass(frozen=True)
class Toolchain:
    compilers: Tools
    others: tuple[Tools, ...]
    progress: Progress
    output: Progress
    """Takes each line that make prints."""

    @property
    def versions(self) -> dict[str, str]:
        return {name: self.compilers.versions[name] for name in _SHAPE_THE_CODE}

    @property
    def environment(self) -> dict[str, str]:
        folders = [str(tools.bin) for tools in (self.compilers, *self.others)]
        return {
            "PATH": ":".join([*folders, os.defpath]),
            "LC_ALL": "C",
            "TZ": "UTC",
            "SOURCE_DATE_EPOCH": str(FIXED_TIME_S),
            "PYTHON": sys.executable,
            "CROSS_COMPILE": "aarch64-linux-gnu-",
        }

    def make(
        self,
        what: str,
        makefile: Path,
        goals: Sequence[str],
        variables: Mapping[str, str | Path],
        *,
        cwd: Path,
        shorten: Path | None = None,
    ) -> None:
        """Run make and pass on what it prints, with paths relative to `shorten`.

        If it fails, the error quotes the first complaint.
        """
        cores = len(os.sched_getaffinity(0))
        command = ["make", "--no-print-directory", f"--jobs={cores}", f"--file={makefile}"]
        command += [*goals, *(f"{name}={value}" for name, value in variables.items())]
        complaint: list[str] = []
        last: deque[str] = deque(maxlen=_QUOTED_LINES)
        with subprocess.Popen(
            command,
            cwd=cwd,
            env=self.environment,
            umask=0o022,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as make:
            for printed in map(str.rstrip, make.stdout or ()):
                line = printed.replace(f"{shorten}/", "") if shorten else printed
                self.output(line)
                last.append(line)
                if (complaint or _ERROR.search(line)) and not line.startswith("make["):
                    complaint.append(line)
        if make.returncode != 0:
            quoted = "\n".join(complaint[:_QUOTED_LINES] or last)
            raise BuildError(f"Building {what} failed:\n{quoted}")


def fetch_toolchain(progress: Progress, output: Progress) -> Toolchain:
    others = (provide(BUILD_TOOLS, progress), provide(UNPACKERS, progress))
    return Toolchain(provide(COMPILERS, progress), others, progress, output)

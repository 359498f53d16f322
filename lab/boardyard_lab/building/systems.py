# SPDX-License-Identifier: Apache-2.0
"""What each system's makefile declares."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from boardyard_lab.building.sources import MAKEFILE, system_names
from boardyard_lab.building.toolchain import Toolchain
from boardyard_lab.errors import BuildError

MAKE_FOLDER = "platform/make"


@dataclass(frozen=True)
class System:
    name: str
    """Its folder, relative to `firmware`."""
    firmware: Path
    declared: Mapping[str, list[str]]

    @property
    def folder(self) -> Path:
        return self.firmware / self.name

    @property
    def rules(self) -> Path:
        """The makefile that reads its own, as seen from its folder."""
        return Path(os.path.relpath(MAKE_FOLDER, self.name), "rules.mk")

    def words(self, variable: str) -> list[str]:
        return self.declared.get(variable, [])

    def paths(self, variable: str, base: Path | None = None) -> list[Path]:
        paths = [(base or self.folder) / word for word in self.words(variable)]
        if missing := [path for path in paths if not path.exists()]:
            raise self.fault(f"{variable} names {missing[0]}, which does not exist.")
        return paths

    def fault(self, text: str) -> BuildError:
        return BuildError(f"firmware/{self.name}/{MAKEFILE}: {text}")


def read_systems(firmware: Path, toolchain: Toolchain) -> dict[str, System]:
    return {name: _read(System(name, firmware, {}), toolchain) for name in system_names(firmware)}


def _read(system: System, toolchain: Toolchain) -> System:
    lines: list[str] = []
    listening = replace(toolchain, output=lines.append)
    listening.make(system.name, system.rules, ["describe"], {}, cwd=system.folder)
    rows = [line.split()[1:] for line in lines if line.startswith("declared ")]
    return replace(system, declared={variable: words for variable, *words in rows})

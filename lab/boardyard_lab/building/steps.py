# SPDX-License-Identifier: Apache-2.0
"""Running a system's rules, on a copy of just those sources that the result is cached by."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from boardyard_lab.building.materials import fetch_binaries, fetch_sources
from boardyard_lab.building.sources import copy_sources, folder_hash
from boardyard_lab.building.systems import MAKE_FOLDER, System
from boardyard_lab.building.toolchain import Toolchain
from boardyard_lab.building.wheels import fetch_wheels
from boardyard_lab.builds import kept_build
from boardyard_lab.debian import provide
from boardyard_lab.debian.sets import BY_NAME


@dataclass
class Steps:
    toolchain: Toolchain
    sources: dict[str, str] = field(default_factory=dict)
    """All that the steps so far were made from."""

    def run(
        self, system: System, goal: str, what: str, variables: Mapping[str, str | Path]
    ) -> Path:
        """The folder that `goal` fills. A variable may name a file only in another cached build."""
        progress = self.toolchain.progress
        system.paths("USES", system.firmware)
        folders = [MAKE_FOLDER, system.name, *system.words("USES")]
        binaries = fetch_binaries(system.words("BUILD_PACKAGES"), progress, with_libraries=False)
        trees = fetch_sources(system.words("SOURCE_PACKAGES"), progress)
        wheels = [fetch_wheels(path, progress) for path in system.paths("WHEELS")]
        toolchain = self._with_tools(system)
        sources = {f"firmware/{n}": f"sha256:{folder_hash(system.firmware / n)}" for n in folders}
        for unpacked in (*binaries, *trees.values(), *wheels):
            sources |= unpacked.sources
        self.sources |= sources

        def build(result: Path) -> None:
            progress(f"Building {what}")
            work = result / "work"
            (work / "out").mkdir(parents=True)
            for name in folders:
                copy_sources(system.firmware / name, work / "firmware" / name)
            for unpacked in binaries:
                shutil.copytree(unpacked.root, work / "debian", symlinks=True, dirs_exist_ok=True)
            for name, unpacked in trees.items():
                shutil.copytree(unpacked.root, work / "sources" / name, symlinks=True)
            for unpacked in wheels:
                shutil.copytree(unpacked.root, work / "wheels", dirs_exist_ok=True)
            places = {**variables, "WORK": work, "RESULT": result}
            folder = work / "firmware" / system.name
            toolchain.make(what, system.rules, [goal], places, cwd=folder, shorten=work)
            shutil.rmtree(work)

        tools = [each.versions for each in (toolchain.compilers, *toolchain.others)]
        inputs = [system.name, goal, repr(sorted(variables.items())), repr(sources), repr(tools)]
        return kept_build("system", inputs, build)

    def _with_tools(self, system: System) -> Toolchain:
        names = system.words("TOOLS")
        if unknown := [name for name in names if name not in BY_NAME]:
            raise system.fault(f"there is no tool set {unknown[0]}, only {', '.join(BY_NAME)}.")
        added = [provide(BY_NAME[name], self.toolchain.progress) for name in names]
        return replace(self.toolchain, others=(*self.toolchain.others, *added))

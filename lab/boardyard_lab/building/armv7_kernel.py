# SPDX-License-Identifier: Apache-2.0
"""A 32-bit kernel that an image has to itself, for the hetero board."""

from dataclasses import replace
from pathlib import Path

from boardyard_lab.building.kernel import Kernel, OwnKernel, build_kernel
from boardyard_lab.building.sources import source_files
from boardyard_lab.building.systems import MAKE_FOLDER, System
from boardyard_lab.building.toolchain import Toolchain
from boardyard_lab.debian import provide
from boardyard_lab.debian.sets import ARMV7

SETTINGS = ("armv7_config", "armv7_patches", "armv7_files")
_COMPILER = "gcc-12-arm-linux-gnueabihf"


def build_armv7_kernel(image: str, owner: System, toolchain: Toolchain) -> Kernel:
    compilers = provide(ARMV7, toolchain.progress)
    kernel = build_kernel(
        owner.firmware / MAKE_FOLDER / "kernel.mk",
        owner.paths(f"{image}.armv7_config"),
        owner.paths(f"{image}.armv7_patches"),
        replace(toolchain, others=(*toolchain.others, compilers)),
        OwnKernel(image, owner.firmware / "platform/hetero/kernel.mk", _added(image, owner)),
    )
    return replace(kernel, sources={**kernel.sources, _COMPILER: compilers.versions[_COMPILER]})


def _added(image: str, owner: System) -> dict[str, Path]:
    variable = f"{image}.armv7_files"
    added: dict[str, Path] = {}
    for word in owner.words(variable):
        name, _, place = word.partition(":")
        folder = owner.folder / name
        if not (folder.is_dir() and place) or Path(place).is_absolute() or ".." in place:
            raise owner.fault(f"{variable} has {word}. Write FOLDER:PLACE, with a place in Linux.")
        added |= {str(place / file): folder / file for file in source_files(folder)}
    return added

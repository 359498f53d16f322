# SPDX-License-Identifier: Apache-2.0
"""Putting an image together from the kernel, the root and the parts that its system makes."""

import re
import tempfile
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from boardyard_lab.building import armv7_kernel
from boardyard_lab.building.inputs import NO_INPUTS, Inputs
from boardyard_lab.building.kernel import Kernel, build_kernel
from boardyard_lab.building.materials import fetch_binaries
from boardyard_lab.building.root import build_root, read_tree
from boardyard_lab.building.sources import copy_sources, firmware_dir, folder_hash, source_files
from boardyard_lab.building.steps import Steps
from boardyard_lab.building.systems import MAKE_FOLDER, System, read_systems
from boardyard_lab.building.toolchain import Toolchain, fetch_toolchain
from boardyard_lab.builds import cache_dir
from boardyard_lab.debian import Progress, quietly
from boardyard_lab.errors import BuildError, LabError
from boardyard_lab.images import tree
from boardyard_lab.images.stock import BuiltImage

_PARTS = ("firmware", "kernel", "initrd", "dtb", "rootfs", "disk")
_SETTINGS = ("summary", "kernel_args", "needs", *armv7_kernel.SETTINGS)
_COMPILED = ("MODULES", "PROGRAMS", "LIBRARIES", "INSTALL")
_STEP = re.compile(r"(?P<variable>\w+)=(?P<system>[^:]+):(?P<goal>[\w-]+)")


def build_image(
    name: str, progress: Progress = quietly, output: Progress = quietly, inputs: Inputs = NO_INPUTS
) -> BuiltImage:
    """Build whatever the cache lacks of an image. The same sources give the same bytes."""
    if re.search(r"[^\w/.+@~-]", str(cache_dir())):
        raise BuildError(
            f"Linux cannot be built in {cache_dir()}. Set BOARDYARD_CACHE to a folder whose path "
            "has only letters, digits and /._+@~-."
        )
    # From a copy, or a file saved during the build would be cached under its old hash.
    with tempfile.TemporaryDirectory(prefix="boardyard-") as folder:
        snapshot = Path(folder, "firmware")
        copy_sources(firmware_dir(), snapshot)
        try:
            return _ImageBuild(name, snapshot, fetch_toolchain(progress, output), inputs).image()
        except LabError as error:
            raise type(error)(str(error).replace(f"{folder}/", "")) from error


class _ImageBuild:
    def __init__(self, name: str, firmware: Path, toolchain: Toolchain, inputs: Inputs) -> None:
        self._name = name
        self._inputs = inputs
        self._firmware = firmware
        self._toolchain = toolchain
        self._steps = Steps(self._toolchain, dict(self._toolchain.versions))
        self._systems = read_systems(firmware, self._toolchain)
        self._owner = self._find_owner()

    def image(self) -> BuiltImage:
        own = [part for part in _PARTS if self._setting(part)]
        needs = {need for part in own for need in self._needs(part)}
        if self._inputs.recordings and "RECORDINGS" not in needs:
            raise self._owner.fault(
                f"{self._name} takes no recordings. Add RECORDINGS to its needs."
            )
        parts = {part: self._own_part(part) for part in own}
        if "disk" not in parts and "kernel" not in parts:
            parts["kernel"] = self._kernel.folder / "Image"
        if not ("disk" in parts or "rootfs" in parts or "ARMV7_KERNEL" in needs):
            parts["rootfs"] = self._root
        sources = dict(sorted(self._steps.sources.items()))
        key = self._inputs.signing_key if "SIGNING_KEY" in needs else b""
        return BuiltImage(parts, self._setting("kernel_args"), sources, key)

    def _find_owner(self) -> System:
        owners = [each for each in self._systems.values() if self._name in each.words("IMAGES")]
        if not owners:
            known = [name for each in self._systems.values() for name in each.words("IMAGES")]
            raise BuildError(f"No system builds an image {self._name}, only {', '.join(known)}.")
        if owners[1:]:
            raise owners[1].fault(f"{owners[0].name} has an image {self._name} too. Rename one.")
        for variable in owners[0].declared:
            image, _, setting = variable.rpartition(".")
            is_binary = setting in ("sources", "flags", "libs")
            if image == self._name and setting not in (*_PARTS, *_SETTINGS) and not is_binary:
                choices = ", ".join((*_SETTINGS, *_PARTS))
                raise owners[0].fault(f"{variable} means nothing. An image has {choices}.")
            owner, _, part = image.rpartition(".")
            if owner == self._name and setting == "needs" and part not in _PARTS:
                raise owners[0].fault(f"{variable} names no part: {', '.join(_PARTS)}.")
        return owners[0]

    def _setting(self, name: str) -> str:
        return " ".join(self._owner.words(f"{self._name}.{name}"))

    def _needs(self, part: str) -> list[str]:
        return [*self._setting("needs").split(), *self._setting(f"{part}.needs").split()]

    def _own_part(self, part: str) -> Path:
        providers = {
            "KERNEL": lambda: self._kernel.folder,
            "ARMV7_KERNEL": lambda: self._armv7_kernel.folder,
            "ROOTFS": lambda: self._root,
            "SIGNING_KEY": self._inputs.key_file,
            "RECORDINGS": self._inputs.recordings_folder,
        }
        variables: dict[str, str | Path] = {"IMAGE": self._name, "PART": part}
        for need in self._needs(part):
            if step := _STEP.fullmatch(need):
                variables[step["variable"]] = self._step_of(step["system"], step["goal"])
            elif need in providers:
                variables[need] = providers[need]()
            else:
                raise self._owner.fault(f"an image may need {', '.join(providers)}, not {need}.")
        return self._steps.run(self._owner, "part", f"the {part} of {self._name}", variables) / part

    def _step_of(self, system: str, goal: str) -> Path:
        if system not in self._systems:
            raise self._owner.fault(f"{self._name} needs a step of {system}, which is no system.")
        return self._steps.run(self._systems[system], goal, f"{goal} of {system}", {})

    @cached_property
    def _kernel(self) -> Kernel:
        systems = self._systems.values()
        kernel = build_kernel(
            self._firmware / MAKE_FOLDER / "kernel.mk",
            [path for each in systems for path in each.paths("KERNEL_CONFIG")],
            [path for each in systems for path in each.paths("KERNEL_PATCHES")],
            self._toolchain,
        )
        self._steps.sources |= kernel.sources
        self._record([s for s in systems if s.words("KERNEL_CONFIG") or s.words("KERNEL_PATCHES")])
        return kernel

    @cached_property
    def _armv7_kernel(self) -> Kernel:
        kernel = armv7_kernel.build_armv7_kernel(self._name, self._owner, self._toolchain)
        self._steps.sources |= kernel.sources
        return kernel

    @cached_property
    def _root(self) -> Path:
        members = self._members()
        self._record(members)
        wanted = [word for each in members for word in each.words("PACKAGES")]
        packages = fetch_binaries(wanted, self._toolchain.progress, with_libraries=True)
        for unpacked in packages:
            self._steps.sources |= unpacked.sources
        additions = {"the kernel": self._kernel_modules(members)}
        for name, result in self._compile(members).items():
            additions[f"the rules of {name}"] = read_tree(result / "root")
        for system in members:
            for folder in system.paths("FILES"):
                owner = f"{system.name}/{folder.name}"
                additions[owner] = read_tree(folder, source_files(folder))
        boot_modules = [word for each in members for word in each.words("BOOT_MODULES")]
        return build_root([p.root for p in packages], additions, boot_modules, self._toolchain)

    def _kernel_modules(self, members: list[System]) -> dict[str, tree.Entry]:
        """All but those that only systems outside this root have claimed."""
        entries = read_tree(self._kernel.folder / "root")
        wanted: set[str] = set()
        unwanted: set[str] = set()
        for system in self._systems.values():
            for folder in system.words("KERNEL_MODULES"):
                claimed = {place for place in entries if f"/kernel/{Path(folder)}/" in place}
                if not claimed:
                    raise system.fault(f"KERNEL_MODULES names {folder}, where no module was built.")
                (wanted if system in members else unwanted).update(claimed)
        return {place: entries[place] for place in entries.keys() - (unwanted - wanted)}

    def _members(self) -> list[System]:
        """The systems in this image's root, each after those that it uses."""
        chosen = {
            name: system
            for name, system in self._systems.items()
            if self._name in (system.words("ONLY_IN") or [self._name])
        }
        uses = {
            name: [n for n in each.words("USES") if n in chosen] for name, each in chosen.items()
        }
        try:
            return [chosen[name] for name in TopologicalSorter(uses).static_order()]
        except CycleError as error:
            raise BuildError(f"USES goes in a circle: {', '.join(error.args[1])}.") from error

    def _compile(self, members: list[System]) -> dict[str, Path]:
        results: dict[str, Path] = {}
        for system in members:
            if any(map(system.words, _COMPILED)):
                used = [str(results[name]) for name in system.words("USES") if name in results]
                variables: dict[str, str | Path] = {"USED": " ".join(used)}
                if system.paths("MODULES"):
                    variables["KERNEL"] = self._kernel.folder
                results[system.name] = self._steps.run(system, "root", system.name, variables)
        return results

    def _record(self, systems: list[System]) -> None:
        for system in systems:
            self._steps.sources[f"firmware/{system.name}"] = f"sha256:{folder_hash(system.folder)}"

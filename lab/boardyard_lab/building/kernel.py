# SPDX-License-Identifier: Apache-2.0
"""The one kernel that all systems share, and those that an image has to itself."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.building.linux_source import fetch_linux, update_working_copy
from boardyard_lab.building.toolchain import Toolchain
from boardyard_lab.builds import Input, build_path, exclusive, kept_build
from boardyard_lab.errors import BuildError

_OPTION = re.compile(r"(CONFIG_\w+)=(.*)|# (CONFIG_\w+) is not set")


@dataclass(frozen=True)
class Kernel:
    folder: Path
    """It holds `Image`, `vmlinux`, `System.map`, `config`, `dtbs/`, `headers/` and `root/`."""
    sources: dict[str, str]


@dataclass(frozen=True)
class OwnKernel:
    """How an image's own kernel is built unlike the shared one."""

    image: str
    makefile: Path
    """It includes the shared kernel's, and has the goal `own`."""
    added: Mapping[str, Path]
    """Files, by their places in Linux's tree."""


def build_kernel(
    makefile: Path,
    fragments: Sequence[Path],
    patches: Sequence[Path],
    toolchain: Toolchain,
    own: OwnKernel | None = None,
) -> Kernel:
    """Build it, or find it in the cache. After a small change, only what that touches compiles."""
    wanted = merge_fragments(fragments)
    wanted_text = "".join(f"{name}={value}\n" for name, value in sorted(wanted.items()))
    linux = fetch_linux(toolchain.progress)
    base = [repr(linux.sources), repr(toolchain.versions)]
    if own:
        base += [own.image, repr(toolchain.others[-1].versions)]
    inputs: list[Input] = [*base, makefile, wanted_text, *patches]
    goal, added = "build", own.added if own else {}
    if own:
        inputs += [
            own.makefile,
            *(item for place in sorted(added) for item in (place, added[place])),
        ]
        goal, makefile = "own", own.makefile

    def build(out: Path) -> None:
        tree = build_path("linux-objects", base)
        (out / "wanted").write_text(wanted_text)
        build_id = build_path("kernel", inputs).name.removeprefix("kernel-")
        variables = {"SOURCE": tree, "WANTED": out / "wanted", "OUT": out}
        with exclusive(tree):
            toolchain.progress("Configuring the kernel")
            update_working_copy(tree, linux.root, patches, added)
            drop_half_written(tree / ".objects")
            toolchain.make("the kernel", makefile, ["configure"], variables, cwd=out)
            check_options(wanted, read_options(out / "config"))
            toolchain.progress("Compiling the kernel")
            toolchain.make(
                "the kernel", makefile, [goal], {**variables, "BUILD_ID": build_id}, cwd=out
            )

    return Kernel(kept_build("kernel", inputs, build), linux.sources)


def drop_half_written(objects: Path) -> None:
    """Kbuild notes a file's command once it is whole. Newer than its note, it was cut short."""
    for note in objects.rglob(".*.cmd"):
        made = note.with_name(note.name[1:].removesuffix(".cmd"))
        if made.is_file() and made.stat().st_mtime_ns > note.stat().st_mtime_ns:
            made.unlink()


def read_options(path: Path) -> dict[str, str]:
    options = {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if match := _OPTION.fullmatch(line.strip()):
            options[match[1] or match[3]] = match[2] if match[1] else "n"
        elif line.partition("#")[0].strip():
            raise BuildError(f"{path}, line {number}: write an option as CONFIG_NAME=value.")
    return options


def merge_fragments(fragments: Sequence[Path]) -> dict[str, str]:
    """All that the fragments ask for. What one turns on, another's `n` does not turn off."""
    wanted: dict[str, str] = {}
    asked_by: dict[str, Path] = {}
    for fragment in fragments:
        for name, value in read_options(fragment).items():
            if wanted.get(name, "n") == "n":
                wanted[name], asked_by[name] = value, fragment
            elif value not in ("n", wanted[name]):
                raise BuildError(
                    f"{fragment} sets {name} to {value}, but {asked_by[name]} sets it to "
                    f"{wanted[name]}. All systems share one kernel: make them agree."
                )
    return wanted


def check_options(wanted: Mapping[str, str], got: Mapping[str, str]) -> None:
    lost = [
        f"{name}={value} became {got.get(name, 'n')}"
        for name, value in wanted.items()
        if got.get(name, "n") != value
    ]
    if lost:
        raise BuildError(
            "The kernel's configuration did not keep these options. Check their spelling, "
            "and ask for what they depend on too:\n" + "\n".join(lost)
        )

# SPDX-License-Identifier: Apache-2.0
"""Finding what a manifest must name, in a trusted copy of a board's root."""

import io
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile
from elftools.elf.segments import InterpSegment

from boardyard_schemas.manifests.layout import File, Kind, Manifest, Name
from boardyard_schemas.problems import BadInputError

PROGRAM_FOLDERS = ("/usr/bin", "/usr/sbin", "/bin", "/sbin")
LIBRARY_FOLDERS = ("/usr/lib/aarch64-linux-gnu", "/lib/aarch64-linux-gnu", "/usr/lib", "/lib")

_MOST_LINKS = 40
_LARGEST_FILE = 120 << 20
_LONGEST_PATH = 500


def gather(
    root: Path,
    programs: Sequence[str],
    *,
    libraries: Sequence[str] = (),
    data: Sequence[str] = (),
    protected: Sequence[str] = (),
) -> Manifest:
    """Paths are the board's. A program or a library may go by its bare name."""
    gathering = _Gathering(root)
    for program in programs:
        gathering.add_program(program)
    for library in libraries:
        gathering.add_library(library)
    for path in map(_absolute, data):
        gathering.add(Kind.DATA, path, gathering.locate(path, ()))
    names = [*gathering.names.values(), *(Name(Kind.PROTECTED, _absolute(p)) for p in protected)]
    return Manifest(tuple(map(File.of, gathering.contents.values())), tuple(names))


def _absolute(path: str) -> str:
    normal = "/" + posixpath.normpath(path).lstrip("/")
    if not path.startswith("/") or normal == "/" or "\0" in path or len(path) > _LONGEST_PATH:
        message = f"{path!r} is no absolute path below the board's root, of up to 500 characters."
        raise BadInputError.at((), message, "Write one such as /var/lib/secrets.")
    return normal


class _Gathering:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.contents: dict[Path, bytes] = {}
        self.names: dict[tuple[Kind, str], Name] = {}

    def add(self, kind: Kind, text: str, file: Path) -> bool:
        """Returns whether it is new."""
        if file not in self.contents:
            if file.stat().st_size > _LARGEST_FILE:
                raise BadInputError.at((), "It is over 120 MiB.", "Leave it out.", str(file))
            self.contents[file] = file.read_bytes()
        name = Name(kind, text, list(self.contents).index(file))
        if (known := self.names.setdefault((kind, text), name)) != name:
            raise BadInputError.at((), f"Two files would go by the name {text}.", "Rename one.")
        return known is name

    def add_program(self, given: str) -> None:
        """With each link that leads to it, since BusyBox has hundreds."""
        file = self.locate(given, PROGRAM_FOLDERS)
        self.add(Kind.PROGRAM, posixpath.basename(given), file)
        for folder in PROGRAM_FOLDERS:
            for link in sorted(self._follow(folder).glob("*")):
                if self._follow(f"{folder}/{link.name}") == file:
                    self.add(Kind.PROGRAM, link.name, file)
        self._add_needs(file)

    def add_library(self, given: str) -> None:
        if self.add(
            Kind.LIBRARY, posixpath.basename(given), file := self.locate(given, LIBRARY_FOLDERS)
        ):
            self._add_needs(file)

    def locate(self, given: str, folders: Sequence[str]) -> Path:
        places = [given] if "/" in given else [f"{folder}/{given}" for folder in folders]
        for file in map(self._follow, places):
            if file.is_file():
                return file
        message = f"It has no file {given}."
        raise BadInputError.at((), message, "Check the name, or add the file.", str(self._root))

    def _add_needs(self, file: Path) -> None:
        try:
            needs = list(_needs(self.contents[file]))
        except (ELFError, ValueError, OverflowError, AssertionError) as error:
            message = "This is no arm64 ELF file, or it is damaged."
            raise BadInputError.at(
                (), message, "For a script, name its shell.", str(file)
            ) from error
        for need in needs:
            if (Kind.LIBRARY, posixpath.basename(need)) not in self.names:
                self.add_library(need)

    def _follow(self, path: str) -> Path:
        """As the board would, so that an absolute link stays within the root."""
        done: list[str] = []
        left, links = path.split("/"), 0
        while left and links < _MOST_LINKS:
            part = left.pop(0)
            if part == "..":
                del done[-1:]
            elif (here := self._root.joinpath(*done, part)).is_symlink() and part not in ("", "."):
                target, links = str(here.readlink()), links + 1
                done = [] if target.startswith("/") else done
                left[:0] = target.split("/")
            elif part not in ("", "."):
                done.append(part)
        return self._root.joinpath(*done)


def _needs(content: bytes) -> Iterator[str]:
    elf = ELFFile(io.BytesIO(content))
    if elf.get_machine_arch() != "AArch64":
        raise ValueError
    for segment in elf.iter_segments():
        if isinstance(segment, InterpSegment):
            yield segment.get_interp_name()
        elif isinstance(segment, DynamicSegment):
            yield from (vars(tag)["needed"] for tag in segment.iter_tags("DT_NEEDED"))

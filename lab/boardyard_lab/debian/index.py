# SPDX-License-Identifier: Apache-2.0
"""A suite's list of packages, and what each of them needs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from boardyard_lab.errors import LabError

_FIELD = re.compile(r"^([\w-]+): *(.*(?:\n[ \t].*)*)", re.MULTILINE)
_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]*")
_SUPERSEDED_SOURCE = "\nExtra-Source-Only: yes"


@dataclass(frozen=True)
class Download:
    name: str
    version: str
    filename: str
    """Its place in the archive."""
    size: int
    sha256: str

    @property
    def saved_as(self) -> str:
        return self.name

    @property
    def record(self) -> str:
        """How an image names it among its sources."""
        return f"{self.version} sha256:{self.sha256}"


@dataclass(frozen=True)
class Package(Download):
    depends: tuple[tuple[str, ...], ...]
    """Each entry is a choice: any one of its names will do."""
    provides: tuple[str, ...]

    @property
    def saved_as(self) -> str:
        return f"{self.name}.deb"


class Index:
    """A `Packages` or `Sources` file. A suite is consistent, so version bounds are not read."""

    def __init__(self, text: str) -> None:
        stanzas = (stanza.lstrip("\n") for stanza in text.split("\n\n"))
        self._stanzas = {
            stanza.partition("\n")[0].removeprefix("Package: "): stanza
            for stanza in stanzas
            if _SUPERSEDED_SOURCE not in stanza
        }

    def package(self, name: str) -> Package:
        if name not in self._stanzas:
            raise LabError(f"The Debian mirror has no package {name}.")
        fields = dict(_FIELD.findall(self._stanzas[name]))
        try:
            return Package(
                name=name,
                version=fields["Version"],
                filename=fields["Filename"],
                size=int(fields["Size"]),
                sha256=fields["SHA256"],
                depends=_relations(f"{fields.get('Pre-Depends', '')},{fields.get('Depends', '')}"),
                provides=tuple(names[0] for names in _relations(fields.get("Provides", ""))),
            )
        except (KeyError, ValueError) as error:
            raise LabError(f"The Debian mirror's entry for {name} is damaged: {error}.") from error

    def source_files(self, name: str) -> list[Download]:
        """The files of a source package: its description, its tarballs and Debian's changes."""
        if name not in self._stanzas:
            raise LabError(f"The Debian mirror has no source package {name}.")
        fields = dict(_FIELD.findall(self._stanzas[name]))
        try:
            rows = map(str.split, fields["Checksums-Sha256"].strip().splitlines())
            return [
                Download(
                    file, fields["Version"], f"{fields['Directory']}/{file}", int(size), digest
                )
                for digest, size, file in rows
            ]
        except (KeyError, ValueError) as error:
            raise LabError(f"The Debian mirror's entry for {name} is damaged: {error}.") from error

    def closure(self, names: Iterable[str], *, without: Sequence[str] = ()) -> list[Package]:
        """These packages and all that they need, short of those that match a `without` glob."""
        chosen = [self._provider([name]) for name in names]
        present = {name for package in chosen for name in (package.name, *package.provides)}
        for package in chosen:  # grows while it is walked
            for choice in package.depends:
                unwanted = any(fnmatchcase(name, glob) for name in choice for glob in without)
                if not unwanted and present.isdisjoint(choice):
                    needed = self._provider(choice)
                    chosen.append(needed)
                    present.update([needed.name, *needed.provides])
        return sorted(set(chosen), key=lambda package: package.name)

    def _provider(self, choice: Sequence[str]) -> Package:
        for name in choice:
            if name in self._stanzas:
                return self.package(name)
        mentions = (name for name, stanza in self._stanzas.items() if choice[0] in stanza)
        for package in map(self.package, mentions):
            if choice[0] in package.provides:
                return package
        raise LabError(f"The Debian mirror has no package {' or '.join(choice)}.")


def _relations(field: str) -> tuple[tuple[str, ...], ...]:
    choices = (
        tuple(name[0] for option in choice.split("|") if (name := _NAME.match(option.strip())))
        for choice in field.split(",")
    )
    return tuple(choice for choice in choices if choice)

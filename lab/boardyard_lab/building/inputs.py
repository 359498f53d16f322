# SPDX-License-Identifier: Apache-2.0
"""What a build takes besides its sources: the lab's public key, and recordings."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from boardyard_lab.builds import Input, kept_build
from boardyard_lab.errors import BuildError

_UNFIT_FOR_MAKE = re.compile(r"^[.-]|[^\w.+-]", re.ASCII)
_LONGEST_STEM = 200


@dataclass(frozen=True)
class Inputs:
    signing_key: bytes = b""
    recordings: Mapping[str, Path] = field(default_factory=dict)
    """By name."""

    def key_file(self) -> Path:
        def write(folder: Path) -> None:
            (folder / "key").write_bytes(self.signing_key)

        return kept_build("signing-key", [self.signing_key], write) / "key"

    def recordings_folder(self) -> Path:
        files = self._by_file_name()

        def gather(folder: Path) -> None:
            for name, path in files.items():
                shutil.copyfile(path, folder / name)

        inputs: list[Input] = [item for name in sorted(files) for item in (name, files[name])]
        return kept_build("recordings", inputs, gather)

    def _by_file_name(self) -> dict[str, Path]:
        names: dict[str, str] = {}
        for name in self.recordings:
            file = f"{_UNFIT_FOR_MAKE.sub('_', name.removesuffix('.rec'))[:_LONGEST_STEM]}.rec"
            if names.setdefault(file, name) != name:
                raise BuildError(f"Both {names[file]} and {name} would be {file}. Leave one out.")
        return {file: self.recordings[name] for file, name in names.items()}


NO_INPUTS = Inputs()

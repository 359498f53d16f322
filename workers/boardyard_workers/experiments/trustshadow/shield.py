# SPDX-License-Identifier: Apache-2.0
"""Making manifests for a board that has just booted, and is trusted for that moment."""

import secrets
import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

from boardyard_lab.builds import run_tool
from boardyard_schemas.manifests.gathering import gather
from boardyard_schemas.manifests.layout import KEY_BYTES
from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments import BoardNeeds, CheckFailedError, RunContext

Mode = Literal["native", "shielded", "encrypted"]
MODES: tuple[Mode, ...] = ("native", "shielded", "encrypted")
ROLES = {"main": BoardNeeds(kinds=("virt",), image="lab-trustshadow")}
FAILED_STATUS = 113

_PACK_THE_ROOT = 'tar -cf root.tar -C / bin lib sbin usr/bin usr/lib "$@"'
# Where the proxy puts itself.
_ON_THE_LAST_CORE = "taskset -c $(($(nproc) - 1))"


class Shield:
    def __init__(self, context: RunContext, also: Sequence[str] = ()) -> None:
        """`also` are absolute paths that manifests will name, outside the usual folders."""
        self._context = context
        self.board = board = context.boards["main"]
        self._device_key = bytes.fromhex(board.execute("trustshadow --device-key").stdout)
        self._application_key = secrets.token_bytes(KEY_BYTES)
        self._numbers = count()
        self.folder = board.execute("pwd").stdout.strip()
        board.execute(f"set -- {shlex.join(path.lstrip('/') for path in also)}; {_PACK_THE_ROOT}")
        self._root = Path(context.scratch, "root")
        self._root.mkdir()
        run_tool(["tar", "-xf", board.get("root.tar"), "-C", self._root])
        board.execute("rm root.tar")

    def launcher(
        self,
        mode: Mode,
        programs: Sequence[str],
        *,
        protected: Sequence[str] = (),
        libraries: Sequence[str] = (),
        proxy: str = "trustshadow",
    ) -> str:
        """What to put before a command, so that it runs in this mode."""
        if mode == "native":
            return _ON_THE_LAST_CORE
        try:
            manifest = gather(self._root, programs, protected=protected, libraries=libraries)
            manifest = replace(manifest, encrypts_memory=mode == "encrypted")
            unsigned = manifest.unsigned(self._device_key, self._application_key)
        except BadInputError as error:
            raise CheckFailedError(str(error).replace(str(self._root), "the board")) from error
        path = self._context.scratch / f"{next(self._numbers)}.manifest"
        path.write_bytes(self._context.sign_manifest(unsigned))
        self.board.put(path, path.name)
        return f"{proxy} {self.folder}/{path.name}"

    def folder_on_disk(self) -> str:
        """A new one, in the board's store. Writing there makes the next boot start that afresh."""
        marker = self._context.scratch / "marker"
        marker.write_text("trustshadow")
        store = Path(self.board.store(marker)).parent
        made = f"mount -o remount,rw {store} && mktemp -d -p {store}"
        return self.board.execute(made).stdout.strip()

    def remove_from_disk(self, folder: str) -> None:
        self.board.execute(f"rm -r {folder} && mount -o remount,ro {Path(folder).parent}")

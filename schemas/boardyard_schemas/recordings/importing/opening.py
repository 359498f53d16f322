# SPDX-License-Identifier: Apache-2.0
"""Finds the recording in a file, a folder or an archive."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from boardyard_schemas.files.errors import damaged, refusal
from boardyard_schemas.files.packing import Content, Unpacker
from boardyard_schemas.recordings.importing import mali_memory

MALI_LOG = "gr_io_history"
_MALI_FILES = (MALI_LOG, mali_memory.MEMORY, mali_memory.TABLES, mali_memory.RANGES)
_ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
_TAR_MAGIC_AT = 257
_MAX_MEMBERS = 10_000
_ONE_AT_A_TIME = "Give one log, one .rec file, or one folder with gr_io_history in it."


def find_recording(path: Path, name: str, unpacker: Unpacker, scratch: Path) -> Content | Path:
    """A path is that of a Mali recorder's folder."""
    if path.is_dir():
        if not (path / MALI_LOG).is_file():
            raise refusal(f"This folder has no {MALI_LOG}.", _ONE_AT_A_TIME)
        files = [path / file for file in _MALI_FILES]
        unpacker.check_size(sum(file.stat().st_size for file in files if file.is_file()))
        return path
    unpacker.check_size(path.stat().st_size)
    content = unpacker.file(path, name)
    if content.start().startswith(_ZIP_MAGICS):
        return _in_zip(unpacker.archive(content.as_file(scratch)), unpacker, scratch)
    if content.start()[_TAR_MAGIC_AT:].startswith(b"ustar"):
        try:
            return _in_tar(content.as_file(scratch), unpacker, scratch)
        except (tarfile.TarError, ValueError, OverflowError, RecursionError) as error:
            raise damaged("archive", error) from error
    return content


def _wanted(names: Iterable[str]) -> dict[str, str]:
    """Members by the names to keep them under: a Mali recorder's files, or else the only one."""
    paths = {PurePosixPath(name): name for name in names if not name.endswith("/")}
    paths = {p: n for p, n in paths.items() if p.name[:1] != "." and "__MACOSX" not in p.parts}
    logs = [path for path in paths if path.name == MALI_LOG]
    if len(logs) == 1:
        beside = (logs[0].with_name(file) for file in _MALI_FILES)
        return {path.name: paths[path] for path in beside if path in paths}
    if len(paths) != 1:
        raise refusal(f"This archive holds {len(logs or paths)} recordings.", _ONE_AT_A_TIME)
    return {"member": next(iter(paths.values()))}


def _in_zip(archive: zipfile.ZipFile, unpacker: Unpacker, scratch: Path) -> Content | Path:
    for name, member in _wanted(archive.namelist()).items():
        content = unpacker.member(archive, member)
        if name not in _MALI_FILES:
            return content
        content.copy_to(scratch / name)
    return scratch


def _in_tar(path: Path, unpacker: Unpacker, scratch: Path) -> Content | Path:
    with tarfile.open(path, "r:") as archive:
        members = {}
        for count, member in enumerate(archive):
            if count == _MAX_MEMBERS:
                raise refusal(f"This archive holds over {_MAX_MEMBERS:,} files.", _ONE_AT_A_TIME)
            if member.isfile():
                members[member.name] = member
        wanted = _wanted(members)
        unpacker.check_size(sum(members[member].size for member in wanted.values()))
        for name, member_name in wanted.items():
            packed = archive.extractfile(members[member_name])
            assert packed is not None
            with (scratch / name).open("xb") as file:
                shutil.copyfileobj(packed, file)
    return scratch if MALI_LOG in wanted else unpacker.file(scratch / "member", "member")

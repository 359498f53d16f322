# SPDX-License-Identifier: Apache-2.0
"""A tree of files that root owns, written as a cpio archive or as ext4, without being root."""

import os
import stat
import tempfile
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import Tools
from boardyard_lab.errors import LabError

FIXED_TIME_S = 1_700_000_000
_BLOCK = 4096
_MIB = 1 << 20
_EXT4_FEATURES = "none,extent,filetype,sparse_super,large_file,extra_isize"
_DEBUGFS_CHATTER = ("debugfs", "Allocated inode")


@dataclass(frozen=True)
class Entry:
    mode: int
    content: bytes = b""
    """A file's bytes, or where a link leads."""
    device: tuple[int, int] = (0, 0)


Tree = Mapping[str, Entry]
"""Entries by relative path. Parent folders come by themselves."""

FOLDER = Entry(stat.S_IFDIR | 0o755)
CONSOLE = Entry(stat.S_IFCHR | 0o600, device=(5, 1))


def file(content: bytes) -> Entry:
    is_program = content.startswith((b"#!", b"\x7fELF"))
    return Entry(stat.S_IFREG | (0o755 if is_program else 0o644), content)


def link(target: str) -> Entry:
    return Entry(stat.S_IFLNK | 0o777, target.encode())


def cpio_archive(tree: Tree) -> bytes:
    """The tree in the "newc" format that Linux unpacks as an initramfs."""
    archive = bytearray()
    for inode, (path, entry) in enumerate([*_in_order(tree), ("TRAILER!!!", Entry(0))], 1):
        name = path.encode() + b"\0"
        owner, links, holding_device, checksum = (0, 0), 1, (0, 0), 0
        fields = [inode, entry.mode, *owner, links, FIXED_TIME_S, len(entry.content)]
        fields += [*holding_device, *entry.device, len(name), checksum]
        archive += b"070701" + b"".join(b"%08x" % field for field in fields)
        for piece in (name, entry.content):
            archive += piece
            archive += bytes(-len(archive) % 4)
    return bytes(archive)


def write_ext4(tree: Tree, image: Path, label: str, tools: Tools) -> None:
    """Write the tree as the smallest ext4 that holds it. The same tree gives the same bytes."""
    entries = _in_order(tree)
    inodes = len(entries) + 64
    # Short links live in their inodes.
    sizes = (len(entry.content) for _, entry in entries if not stat.S_ISLNK(entry.mode))
    needed = sum(size + size // 200 + 2 * _BLOCK for size in sizes) + inodes * 512 + _MIB // 4
    fixed_id = uuid.uuid5(uuid.NAMESPACE_URL, f"boardyard:{label}")
    options = f"-q -t ext4 -O {_EXT4_FEATURES} -b {_BLOCK} -I 256 -N {inodes} -m 0 -L {label}"
    options += f" -U {fixed_id} -E hash_seed={fixed_id},root_owner=0:0,nodiscard"
    with tempfile.TemporaryDirectory(dir=image.parent) as folder:
        staging = Path(folder)

        def run(tool: str, arguments: str) -> str:
            command: list[str | Path] = [tools.program(tool), *arguments.split(), "image"]
            fixed_time = {"E2FSPROGS_FAKE_TIME": str(FIXED_TIME_S)}
            return run_tool(command, cwd=staging, env=fixed_time, with_stderr=True)

        with (staging / "image").open("wb") as empty:
            empty.truncate(needed + -needed % _MIB)
        script = [_stage(path, entry, staging / str(n)) for n, (path, entry) in enumerate(entries)]
        (staging / "script").write_text("".join(script))
        run("mke2fs", options)
        # debugfs ends with status 0 even when its commands fail.
        lines = run("debugfs", "-w -f script").splitlines()
        if faults := [line for line in lines if line and not line.startswith(_DEBUGFS_CHATTER)]:
            raise LabError(f"Cannot write the {label} file system: {faults[0]}")
        run("e2fsck", "-fn")
        (staging / "image").rename(image)


def _in_order(tree: Tree) -> list[tuple[str, Entry]]:
    parents = {str(parent): FOLDER for path in tree for parent in Path(path).parents[:-1]}
    return sorted({**parents, **tree}.items())


def _stage(path: str, entry: Entry, staged: Path) -> str:
    """The debugfs commands that create one entry."""
    target = entry.content.decode() if stat.S_ISLNK(entry.mode) else ""
    if "\n" in path + target:
        raise LabError(f"Cannot write {path!r} into a file system: it has a line break.")
    parent, name = map(_quoted, os.path.split(f"/{path}"))
    if stat.S_ISDIR(entry.mode):
        create = f"mkdir {name}"
    elif stat.S_ISLNK(entry.mode):
        create = f"symlink {name} {_quoted(target)}"
    elif stat.S_ISCHR(entry.mode):
        create = f"mknod {name} c {entry.device[0]} {entry.device[1]}"
    else:
        staged.write_bytes(entry.content)
        create = f"write {staged.name} {name}"
    return f"cd {parent}\n{create}\nset_inode_field {name} mode 0{entry.mode:o}\n"


def _quoted(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'

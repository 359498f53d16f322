# SPDX-License-Identifier: Apache-2.0
"""What system calls did to the files below one folder."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from boardyard_workers.experiments.enigma.collecting.strace_log import (
    FORKS,
    Call,
    number_in,
    path_in,
)
from boardyard_workers.experiments.enigma.segments import Kind

Omissions = Counter[tuple[str, str]]
"""How often a trace departs from what happened: by the way in which it does, and the file."""


class Access(NamedTuple):
    kind: Kind
    name: str
    length: int | None
    """The file's, just before. None if it was not there."""
    offset: int = 0
    size: int = 0


@dataclass
class _OpenFile:
    """Shared by the descriptors that dup and fork make of it."""

    appends: bool
    syncs: bool
    position: int = 0


@dataclass
class _Place:
    """A working folder, which threads share."""

    path: str


@dataclass
class _Process:
    place: _Place
    descriptors: dict[int | None, _OpenFile] = field(default_factory=dict)


class Follower:
    """For one command, and made just before it runs. Opening `mark` ends a stretch."""

    def __init__(self, folder: Path, mark: Path) -> None:
        self.stretches: list[list[Access]] = [[]]
        self.omissions: Omissions = Counter()
        self._prefix, self._mark = f"{folder}/".replace("//", "/"), str(mark)
        self._processes: dict[int, _Process] = {}
        self._lengths: dict[str, int] = {}
        self._not_files: set[str] = set()
        self._survey(folder)

    def follow(self, call: Call) -> None:
        if call.process not in self._processes:
            self._processes[call.process] = _Process(_Place(self._prefix))
        if handler := _HANDLERS.get(call.name):
            handler(self, self._processes[call.process], call)

    def _survey(self, folder: Path) -> None:
        for parent, folders, files in os.walk(folder):
            for path in (Path(parent, each) for each in (*folders, *files)):
                name = str(path).removeprefix(self._prefix)
                if path.is_symlink():
                    continue
                if path.is_file():
                    self._lengths[name] = path.stat().st_size
                else:
                    self._not_files.add(name)

    def _name_of(self, path: str | None) -> str | None:
        if not path or not path.startswith(self._prefix):
            return None
        name = path.removeprefix(self._prefix)
        return None if name in self._not_files else name

    def _held(self, descriptor: str) -> str | None:
        """The name of the file that is open as this."""
        name = self._name_of(path_in(descriptor))
        if name and (descriptor.endswith("(deleted)") or name.endswith(" (deleted)")):
            self.omissions["Left out: a call on a file that has no name any more", name] += 1
            return None
        return name

    def _named(self, process: _Process, call: Call, which: int = 0) -> str | None:
        """For the first or second path of a call, whether it takes folders' descriptors or not."""
        if call.name.endswith(("at", "at2")):
            base, path = map(path_in, call.arguments[2 * which : 2 * which + 2])
        else:
            base, path = None, path_in(call.arguments[which])
        whole = Path(base or process.place.path, path or "")
        return self._name_of(str(Path(os.path.realpath(whole.parent), whole.name)))

    def _note(self, kind: Kind, name: str, offset: int = 0, size: int = 0) -> None:
        length = self._lengths.get(name)
        self.stretches[-1].append(Access(kind, name, length, offset, size))
        if kind == "create":
            self._lengths[name] = 0
        elif kind == "remove":
            del self._lengths[name]
        elif size:
            self._lengths[name] = max(length or 0, offset + size)

    def _leave_out(self, what: str, name: str | None) -> None:
        if name is not None:
            self.omissions[f"Left out: {what}", name] += 1

    def _fork(self, process: _Process, call: Call) -> None:
        flags = "".join(call.arguments)
        self._processes[call.result] = _Process(
            process.place if "CLONE_FS" in flags else _Place(process.place.path),
            process.descriptors if "CLONE_FILES" in flags else dict(process.descriptors),
        )

    def _chdir(self, process: _Process, call: Call) -> None:
        path = Path(process.place.path, path_in(call.arguments[0]) or "")
        process.place.path = os.path.realpath(path)

    def _open(self, process: _Process, call: Call) -> None:
        if call.opened == self._mark:
            self.stretches.append([])
        flags = "O_CREAT|O_TRUNC" if call.name == "creat" else "".join(call.arguments)
        syncs = "O_SYNC" in flags or "O_DSYNC" in flags
        process.descriptors[call.result] = _OpenFile("O_APPEND" in flags, syncs)
        name = self._name_of(call.opened)
        if name and ("O_TRUNC" if name in self._lengths else "O_CREAT") in flags:
            self._note("create", name)

    def _close(self, process: _Process, call: Call) -> None:
        process.descriptors.pop(number_in(call.arguments[0]), None)

    def _dup(self, process: _Process, call: Call) -> None:
        if file := process.descriptors.get(number_in(call.arguments[0])):
            process.descriptors[call.result] = file
        else:
            process.descriptors.pop(call.result, None)

    def _fcntl(self, process: _Process, call: Call) -> None:
        descriptor, command, *rest = call.arguments
        if command.startswith("F_DUPFD"):
            self._dup(process, call)
        elif command == "F_SETFL" and (file := process.descriptors.get(number_in(descriptor))):
            file.appends = "O_APPEND" in rest[0]

    def _seek(self, process: _Process, call: Call) -> None:
        if file := process.descriptors.get(number_in(call.arguments[0])):
            file.position = call.result

    def _read_or_write(self, process: _Process, call: Call) -> None:
        kind: Kind = "read" if "read" in call.name else "write"
        offset = None
        if call.name.startswith("p"):
            offset = number_in(call.arguments[-2 if call.name.endswith("v2") else -1])
        self._move(process, call, kind, call.arguments[0], None if offset == -1 else offset)

    def _copy(self, process: _Process, call: Call) -> None:
        if call.name == "sendfile":
            (target, source, source_offset), target_offset = call.arguments[:3], "NULL"
        else:
            source, source_offset, target, target_offset = call.arguments[:4]
        self._move(process, call, "read", source, number_in(source_offset))
        self._move(process, call, "write", target, number_in(target_offset))

    def _move(
        self, process: _Process, call: Call, kind: Kind, descriptor: str, offset: int | None
    ) -> None:
        """With no offset, at the descriptor's position."""
        if not call.result or not (name := self._held(descriptor)):
            return
        file = process.descriptors.get(number_in(descriptor))
        if file is None or name not in self._lengths:
            self._leave_out("a call on a file that was not seen to be opened or made", name)
            return
        flags = call.arguments[-1] if call.name == "pwritev2" else ""
        start = file.position if offset is None else offset
        if kind == "write" and (file.appends or "RWF_APPEND" in flags):
            start = self._lengths[name]
        if offset is None:
            file.position = start + call.result
        self._note(kind, name, start, call.result)
        if kind == "write" and (file.syncs or "SYNC" in flags):
            self._note("sync", name)

    def _sync(self, process: _Process, call: Call) -> None:
        if (name := self._held(call.arguments[0])) and name in self._lengths:
            self._note("sync", name)

    def _unlink(self, process: _Process, call: Call) -> None:
        if (name := self._named(process, call)) and name in self._lengths:
            self._note("remove", name)

    def _truncate(self, process: _Process, call: Call) -> None:
        by_path = call.name == "truncate"
        name = self._named(process, call) if by_path else self._held(call.arguments[0])
        length = number_in(call.arguments[1])
        if name is None or self._lengths.get(name, length) == length:
            return
        if length:
            self._leave_out("truncation to a length other than 0", name)
            self._lengths[name] = length
        else:
            self._note("create", name)

    def _rename_or_link(self, process: _Process, call: Call) -> None:
        old, new = self._named(process, call), self._named(process, call, 1)
        renames = call.name.startswith("rename")
        self._leave_out("rename" if renames else "link", new or old)
        if new:
            self._lengths[new] = self._lengths.get(old or "", 0)
        if renames and old and old != new and "EXCHANGE" not in call.arguments[-1]:
            self._lengths.pop(old, None)

    def _make_node(self, process: _Process, call: Call) -> None:
        if (name := self._named(process, call)) and "S_IFREG" not in "".join(call.arguments):
            self._not_files.add(name)

    def _map(self, process: _Process, call: Call) -> None:
        self._leave_out("all that goes through mmap", self._held(call.arguments[4]))

    def _ioctl(self, process: _Process, call: Call) -> None:
        if "FICLONE" in call.arguments[1]:
            self._leave_out("cloning", self._held(call.arguments[0]))

    def _other_on_a_file(self, process: _Process, call: Call) -> None:
        self._leave_out(call.name, self._held(call.arguments[0]))

    def _other(self, process: _Process, call: Call) -> None:
        what = f"all that follows {call.name}" if call.name.startswith("io_") else call.name
        self._leave_out(what, "")


_Handler = Callable[[Follower, _Process, Call], None]
_GROUPS: dict[_Handler, tuple[str, ...]] = {
    Follower._fork: FORKS,
    Follower._chdir: ("chdir", "fchdir"),
    Follower._open: ("open", "openat", "openat2", "creat"),
    Follower._close: ("close",),
    Follower._dup: ("dup", "dup2", "dup3"),
    Follower._fcntl: ("fcntl",),
    Follower._seek: ("lseek",),
    Follower._read_or_write: (
        *("read", "readv", "pread64", "preadv", "preadv2"),
        *("write", "writev", "pwrite64", "pwritev", "pwritev2"),
    ),
    Follower._copy: ("copy_file_range", "sendfile", "splice"),
    Follower._sync: ("fsync", "fdatasync"),
    Follower._unlink: ("unlink", "unlinkat"),
    Follower._truncate: ("truncate", "ftruncate"),
    Follower._rename_or_link: ("rename", "renameat", "renameat2", "link", "linkat"),
    Follower._make_node: ("mknod", "mknodat"),
    Follower._map: ("mmap",),
    Follower._ioctl: ("ioctl",),
    Follower._other_on_a_file: ("fallocate", "sync_file_range"),
    Follower._other: ("io_setup", "io_uring_setup", "sync", "syncfs"),
}
_HANDLERS = {name: handler for handler, names in _GROUPS.items() for name in names}
CALLS = tuple(_HANDLERS)
"""All that strace must log."""

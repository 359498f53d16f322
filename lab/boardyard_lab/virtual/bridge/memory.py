# SPDX-License-Identifier: Apache-2.0
"""A board's RAM, as shared memory that QEMU and the models map."""

import ctypes
import mmap
import os
from typing import NamedTuple

_MAP_FIXED = 0x10

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_void_p
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]


class BusError(Exception):
    """Nothing answers at this address, or not to whoever asked."""


class Ram(NamedTuple):
    fd: int
    base: int
    """The guest's physical address of its first byte."""
    size: int

    @classmethod
    def create(cls, base: int, size: int) -> "Ram":
        """Zeros, which take the host's memory only once they are touched. Close `fd` after use."""
        fd = os.memfd_create("boardyard-ram")
        os.ftruncate(fd, size)
        return cls(fd, base, size)

    def holds(self, address: int, length: int) -> bool:
        return self.base <= address <= address + length <= self.base + self.size


class Window:
    """A mapping of RAM that can be shut, even on those who still hold a view of it."""

    def __init__(self, ram: Ram) -> None:
        self.ram = ram
        self._pages = mmap.mmap(ram.fd, ram.size)

    def view(self, address: int, length: int) -> memoryview:
        start = address - self.ram.base
        return memoryview(self._pages)[start : start + length]

    def open(self) -> None:
        self._map(mmap.MAP_SHARED, self.ram.fd)

    def shut(self) -> None:
        """Views now show zeros, and what is written to them reaches no one."""
        self._map(mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1)

    def _map(self, flags: int, fd: int) -> None:
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._pages))
        access = mmap.PROT_READ | mmap.PROT_WRITE
        if _libc.mmap(start, self.ram.size, access, flags | _MAP_FIXED, fd, 0) != start:
            raise OSError(ctypes.get_errno(), "Cannot map the board's RAM")

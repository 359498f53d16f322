# SPDX-License-Identifier: Apache-2.0
"""Which register each of a recording's events touches, and what the maps know of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.devices.model import Block, Device, Register, Trigger
from boardyard_schemas.recordings.layout import ALL_BITS, Flag, Kind, Records

MAX_OFFSET = 2**56 - 1


class NamedBank(NamedTuple):
    name: str
    """Unique in its recording."""
    device: Device | None
    block: Block | None


def name_banks(banks: Sequence[tuple[str, str | None]], catalog: Catalog) -> list[NamedBank]:
    """By ref, from each bank's block and device. The first stands for memory."""
    named = [NamedBank("memory", None, None)]
    seen = Counter[str]()
    for block, device_name in banks:
        device = catalog.get(device_name) if device_name else None
        seen[block] += 1
        name = block if seen[block] == 1 else f"{block}#{seen[block]}"
        named.append(NamedBank(name, device, device.block(block) if device else None))
    return named


def encode(column: Records) -> tuple[Records, Records]:
    """The different values, and which of them each row has. Hashing is quicker than a sort."""
    encoded = pa.array(np.ascontiguousarray(column)).dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy()


class RegisterTable:
    """Numbers the registers that events touch. All other events share a number whose bank is 0."""

    def __init__(self, events: Records, banks: Sequence[NamedBank]) -> None:
        self.banks = banks
        self._events = events
        refs = events["bank"].astype(np.uint64)
        fixed = (refs != 0) & (events["flags"] & Flag.ADDRESS_IS_EXPRESSION == 0)
        self._keys, self.numbers = encode(
            np.where(fixed, refs << 56 | np.minimum(events["address"], MAX_OFFSET), 0)
        )
        self.bank_refs = (self._keys >> 56).astype(np.intp)
        self.offsets = self._keys & MAX_OFFSET
        self.known: dict[int, Register] = {}
        """By number. A log may touch millions of offsets, and the maps name few."""
        for ref, bank in enumerate(banks):
            if bank.block:
                mapped = np.array([o for o in bank.block.by_offset if o < MAX_OFFSET], np.uint64)
                for number in np.flatnonzero(np.isin(self._keys, mapped | np.uint64(ref << 56))):
                    self.known[int(number)] = bank.block.by_offset[int(self.offsets[number])]

    def __len__(self) -> int:
        return len(self._keys)

    @cached_property
    def _ambiguous_names(self) -> set[str]:
        counts = Counter(register.full_name for register in self.known.values())
        return {name for name, count in counts.items() if count > 1}

    def name(self, number: int) -> str:
        bank = self.banks[self.bank_refs[number]].name
        if (register := self.known.get(number)) is None:
            return f"{bank}+{int(self.offsets[number]):#x}"
        name = register.full_name
        return f"{bank}.{name}" if name in self._ambiguous_names else name

    def varying_bits(self, variation: str) -> Records:
        """For each number."""
        masks = np.zeros(len(self), np.uint64)
        for number, register in self.known.items():
            mask = ALL_BITS if register.varies == variation else 0
            for field in register.fields:
                mask |= field.mask if field.varies == variation else 0
            masks[number] = mask & ALL_BITS
        return masks

    def named(self, bank_ref: int, name: str) -> Iterator[tuple[int, Register]]:
        """Each instance of a register that the events touch, with its number."""
        for number, register in self.known.items():
            if register.name == name and self.bank_refs[number] == bank_ref:
                yield number, register

    def number_for(self, bank_ref: int, name: str, instance: int) -> int | None:
        """A register that does not repeat serves every instance."""
        found = self.named(bank_ref, name)
        return next((n for n, r in found if r.instance == instance or r.group is None), None)

    def accesses(self, number: int | None, on: str) -> Records:
        """The indexes of the register's reads, or of its writes."""
        indexes = np.flatnonzero(self.numbers == (-1 if number is None else number))
        return indexes.compress(
            (self._events["kind"][indexes] == int(Kind.WRITE)) == (on == "write")
        )

    def triggered(self, bank_ref: int, trigger: Trigger, instance: int = 0) -> Records:
        indexes = self.accesses(self.number_for(bank_ref, trigger.name, instance), trigger.on)
        shift = instance if trigger.shift_by_instance else 0
        bits = self._events["value"][indexes] & np.uint64(trigger.mask << shift & ALL_BITS)
        wanted = None if trigger.value is None else trigger.value << shift & ALL_BITS
        return indexes.compress(bits != 0 if wanted is None else bits == wanted)

# SPDX-License-Identifier: Apache-2.0
"""What is left of a recording without all that differs between correct runs."""

import hashlib
from collections import Counter
from functools import cache

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.comparing.alignment import mix
from boardyard_schemas.recordings.expressions import Named
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.words import registers_called
from boardyard_schemas.recordings.layout import ALL_BITS, PAGE_BYTES, Flag, Kind, Records
from boardyard_schemas.recordings.models import DiffOptions

VARIATIONS = ("data", "address", "volatile")
_STEP = 1 << 15


def _hash(thing: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(thing).encode(), digest_size=8).digest())


class Essence:
    """`events` are those that count. A *shape* is a hash of what one does and to which register;
    its *key* also takes in the bits of its value that count."""

    def __init__(self, index: EventIndex, options: DiffOptions) -> None:
        self._index, self._exact = index, options.exact
        table = index.registers
        self.varying = {variation: table.varying_bits(variation) for variation in VARIATIONS}
        self.compared_bits = np.full(len(table), ALL_BITS, np.uint64)
        """By the register's number."""
        for bits in () if options.exact else self.varying.values():
            self.compared_bits &= ~bits
        self._places = mix(self._bank_hashes()[table.bank_refs], table.offsets)
        self._expression_hash = cache(self._hash_expression)
        self.dump_hash = cache(lambda ref: ref and _hash(index.recording.dump(ref)))
        self.left_out = self._left_out(options)
        counts = ~np.logical_or.reduce(list(self.left_out.values()))
        self.events = np.flatnonzero(counts[index.sorts])
        self.shapes, self.keys = np.zeros((2, len(self.events)), np.uint64)
        for start in range(0, len(self.events), _STEP):
            part = slice(start, start + _STEP)
            self.shapes[part], self.keys[part] = self._hashes(self.events[part])

    def _left_out(self, options: DiffOptions) -> dict[str, Records]:
        """For each reason, the sorts of event."""
        index, kinds, flags = self._index, self._index.sort_kinds, self._index.sort_flags
        ignored = np.zeros(len(index.registers) + 1, bool)
        ignored[[n for name in options.ignore for n in registers_called(name, index)]] = True
        volatile = np.append(self.varying["volatile"] == ALL_BITS, False) & (not options.exact)
        is_repeat = flags & Flag.REPEAT != 0
        is_idle_read = volatile[index.sort_registers] & (kinds != int(Kind.WRITE))
        return {
            "repeats": is_repeat,
            "delays": kinds == int(Kind.DELAY),
            "volatile": (ignored[index.sort_registers] | is_idle_read) & ~is_repeat,
            "remarks": (kinds == int(Kind.MARK))
            | ((kinds == int(Kind.WAIT_IRQ)) & (flags & Flag.INFERRED != 0)),
        }

    def count_left_out(self, reason: str) -> int:
        return int(np.count_nonzero(self.left_out[reason][self._index.sorts]))

    def _bank_hashes(self) -> Records:
        """A bank with no device is named for where it was mapped, so it goes by its first use."""
        recording, table = self._index.recording, self._index.registers
        hashes, seen = np.zeros(len(table.banks), np.uint64), Counter[object]()
        for ref in filter(None, dict.fromkeys(table.bank_refs.tolist())):
            block, device, base, _ = recording.sections["banks"][ref - 1].tolist()
            is_named = recording.text(block) != hex(base)
            name = is_named and (recording.text(device), recording.text(block))
            seen[name] += 1
            hashes[ref] = _hash((name, seen[name]))
        return hashes

    def _hash_expression(self, ref: int) -> int:
        """A recorder makes up the names of results, so they go by their order."""
        recording = self._index.recording
        is_result = recording.sections["variables"]["event"] != 0
        return _hash(
            [
                (int(is_result[: term.ref].sum()) if is_result[term.ref - 1] else term.name,)
                if isinstance(term, Named)
                else term
                for term in (recording.expression(ref) if ref else ())
            ]
        )

    def constraints(self) -> set[int]:
        refs = self._index.recording.sections["constraints"]["expression"]
        return set(map(self._expression_hash, refs.tolist()))

    def _hashes(self, indexes: Records) -> tuple[Records, Records]:
        events = self._index.recording.events.view("V64")[indexes].view(layout.EVENT)
        numbers, kinds = self._index.registers.numbers[indexes], self._index.kinds[indexes]
        is_access = layout.is_any(kinds, layout.ACCESSES)
        # A loop that ends at once leaves a single read.
        kinds = np.where(kinds == int(Kind.POLL), np.uint8(Kind.READ), kinds)
        shapes = mix(self._places[numbers], kinds.astype(np.uint64) << 8 | events["width"])
        is_masked = is_access & (events["flags"] & Flag.EXTENT_IS_EXPRESSION == 0)
        bits = self.compared_bits[numbers] & np.where(is_masked, events["extent"], ALL_BITS)
        kept_bits = np.uint64(ALL_BITS if self._exact else PAGE_BYTES - 1)
        operands = {
            "address": events["address"] & kept_bits,
            "value": events["value"] & bits,
            "extent": events["extent"].copy(),
            "constraint": events["constraint"].astype(np.uint64),
        }
        keys = shapes
        for field, operand in operands.items():
            flag = layout.EXPRESSION_FLAGS.get(field)
            computed = np.flatnonzero(events["flags"] & flag if flag else operand)
            operand[computed] = list(map(self._expression_hash, events[field][computed].tolist()))
            keys = mix(keys, operand)
        links = np.where(layout.is_any(kinds, (Kind.READ, *layout.COPIES)), events["link"], 0)
        links = links.astype(np.uint64)
        if self._exact:
            uploads = np.flatnonzero(kinds == int(Kind.UPLOAD))
            links[uploads] = list(map(self.dump_hash, events["link"][uploads].tolist()))
        return shapes, mix(keys, links)

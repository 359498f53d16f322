# SPDX-License-Identifier: Apache-2.0
"""What is left of a recording without all that differs between correct runs."""

import hashlib
from collections import Counter
from functools import cache

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.comparing.alignment import mix
from boardyard_schemas.recordings.comparing.models import DiffOptions
from boardyard_schemas.recordings.expressions import Named
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.words import registers_called
from boardyard_schemas.recordings.layout import ALL_BITS, PAGE_BYTES, Flag, Kind, Records

VARIATIONS = ("data", "address", "volatile")
_STEP = 1 << 15


def _hash(thing: object) -> int:
    return _hash_bytes(repr(thing).encode())


def _hash_bytes(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())


class Essence:
    """`events` are those that count. A *shape* is a hash of what one does and to which register;
    its *key* also takes in the bits of its value that count."""

    def __init__(self, index: EventIndex, options: DiffOptions, *, for_replay: bool) -> None:
        """`for_replay` is false if either side is a log, since few logs say what to replay."""
        self._index, self._exact = index, options.exact
        self._compared_flags = Flag.NOT_REPLAYED * for_replay
        table = index.registers
        self.varying = {variation: table.varying_bits(variation) for variation in VARIATIONS}
        self.compared_bits = np.full(len(table), ALL_BITS, np.uint64)
        """By the register's number."""
        for bits in () if options.exact else self.varying.values():
            self.compared_bits &= ~bits
        self._banks = self._bank_hashes()
        self._places = mix(self._banks[table.bank_refs], table.offsets)
        self._result_numbers = np.cumsum(index.recording.sections["variables"]["event"] != 0)
        self._buffer_hash = cache(self._hash_buffer)
        self._expression_hash = cache(self._hash_expression)
        self.dump_hash = cache(lambda ref: ref and _hash_bytes(index.recording.dump(ref)))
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
        is_idle_read = volatile[index.sort_registers] & layout.is_any(kinds, (Kind.READ, Kind.POLL))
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
        """Bases differ between runs, so banks that are alike go by their first use."""
        table = self._index.registers
        hashes, seen = np.zeros(len(table.banks), np.uint64), Counter[object]()
        used_first = dict.fromkeys([*table.bank_refs.tolist(), *range(len(table.banks))])
        for ref in filter(None, used_first):
            name = self._bank_name(ref)
            seen[name] += 1
            hashes[ref] = _hash((name, seen[name]))
        return hashes

    def _bank_name(self, ref: int) -> tuple[str, str, int] | None:
        """Its device, its block, and how far it lies from the map's, as a second core does."""
        recording, known = self._index.recording, self._index.registers.banks[ref].block
        block, device, base, _ = recording.sections["banks"][ref - 1].tolist()
        if recording.text(block) == hex(base):
            return None
        is_fixed = recording.value_of("format") == "v3d-ftrace"
        shift = base - (known.base or 0) if is_fixed and known else 0
        return recording.text(device), recording.text(block), shift

    def _hash_buffer(self, ref: int) -> int:
        name, role, _, _ = self._index.recording.sections["buffers"][ref - 1].tolist()
        return _hash((self._index.recording.text(name), role))

    def _hash_expression(self, ref: int) -> int:
        """A recorder makes up the names of results, so they go by their order."""
        recording = self._index.recording
        events = recording.sections["variables"]["event"]
        return _hash(
            [
                (int(self._result_numbers[term.ref - 1]) if events[term.ref - 1] else term.name,)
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
        places = self._places[numbers]
        roving = np.flatnonzero(events["flags"] & Flag.ADDRESS_IS_EXPRESSION)
        places[roving] = self._banks[events["bank"][roving]]
        shapes = mix(places, kinds.astype(np.uint64) << 8 | events["width"])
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
        traits = events["flags"] & self._compared_flags | (events["variable"] != 0)
        return shapes, mix(keys, self._links(kinds, events["link"]) ^ traits)

    def _links(self, kinds: Records, refs: Records) -> Records:
        """A poll's body by its length, and buffers and dumps by what they are."""
        links = np.where(kinds == int(Kind.READ), refs, 0).astype(np.uint64) << 8
        copies = np.flatnonzero(layout.is_any(kinds, layout.COPIES))
        links[copies] = list(map(self._buffer_hash, refs[copies].tolist()))
        if self._exact:
            dumps = np.flatnonzero(layout.is_any(kinds, layout.WITH_DUMPS))
            links[dumps] = list(map(self.dump_hash, refs[dumps].tolist()))
        return links

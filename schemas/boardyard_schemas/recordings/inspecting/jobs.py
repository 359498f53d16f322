# SPDX-License-Identifier: Apache-2.0
"""What a job or a request was set up with, and the descriptors that it points to."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from boardyard_schemas.recordings.devices.model import Activity, DescriptorLayout
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.inspecting.decoding import decode, padded_hex
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.memory import DeviceMemory
from boardyard_schemas.recordings.layout import ALL_BITS, Flag, Records
from boardyard_schemas.recordings.models import Descriptor, Job, RecordingSpan, Word

MAX_CHAIN = 256
_MOST_STARTS = 4
"""Shown for one span. An MMC request has up to three commands."""


class Starts(NamedTuple):
    """The events that start an activity, on one instance of its registers."""

    activity: Activity
    bank_ref: int
    instance: int
    events: Records


class Jobs:
    def __init__(self, index: EventIndex, memory: DeviceMemory) -> None:
        self._index, self._memory, self._table = index, memory, index.registers
        self._accesses = cache(index.registers.accesses)

    @cached_property
    def _starts(self) -> list[Starts]:
        table = self._table
        return [
            Starts(activity, ref, r.instance, table.triggered(ref, activity.start, r.instance))
            for ref, bank in enumerate(table.banks)
            for activity in (bank.device.activities if bank.device else ())
            for _, r in table.named(ref, activity.start.name)
        ]

    def job(self, span: RecordingSpan) -> Job:
        begun = []
        for starts in self._starts if span.kind in ("job", "request") else ():
            low, high = np.searchsorted(starts.events, [span.first, span.last + 1]).tolist()
            begun += [(event, starts) for event in starts.events[low:high][:_MOST_STARTS].tolist()]
        begun.sort(key=lambda start: start[0])
        # Other slots' jobs may start while this one runs.
        own = begun[:1] if begun and begun[0][0] == span.first else begun[:_MOST_STARTS]
        return Job(
            span=span,
            settings=[word for event, starts in own for word in self._settings(starts, event)],
            descriptors=[found for event, starts in own for found in self._chain(starts, event)],
        )

    def heads(self) -> Records:
        """The addresses of all first descriptors, in order."""
        found = [self._heads(starts, starts.events) for starts in self._starts]
        return np.unique(np.concatenate([np.zeros(0, np.uint64), *found]))

    def _last_writes(self, starts: Starts, name: str, events: Records) -> Records:
        """At or before each event, or -1."""
        writes = self._accesses(
            self._table.number_for(starts.bank_ref, name, starts.instance), "write"
        )
        rows = np.searchsorted(writes, events, "right") - 1
        return np.where(rows >= 0, writes[rows], -1) if len(writes) else rows

    def _is_number(self, writes: Records) -> Records:
        return np.where(
            writes >= 0, self._index.flags[writes] & Flag.VALUE_IS_EXPRESSION == 0, False
        )

    def _heads(self, starts: Starts, events: Records) -> Records:
        heads = np.zeros(len(events), np.uint64)
        for position, name in enumerate(starts.activity.descriptor_at[:2]):
            writes = self._last_writes(starts, name, events)
            words = np.where(self._is_number(writes), self._index.values[writes], 0)
            heads |= words.astype(np.uint64) << 32 * position
        return heads

    def _settings(self, starts: Starts, event: int) -> list[Word]:
        words = []
        for name in starts.activity.settings:
            writes = self._last_writes(starts, name, np.array([event]))
            for write in writes[self._is_number(writes)].tolist():
                register = self._table.known[int(self._table.numbers[write])]
                value = int(self._index.values[write])
                shown = padded_hex(value, register.width)
                words.append(
                    Word(name=name, value=shown, fields=decode(register, value), event=write)
                )
        return words

    def _chain(self, starts: Starts, event: int) -> list[Descriptor]:
        device = self._table.banks[starts.bank_ref].device
        has_dumps = len(self._index.recording.sections["dumps"]) > 0
        if not (device and device.descriptor and starts.activity.descriptor_at and has_dumps):
            return []
        address = int(self._heads(starts, np.array([event]))[0])
        chain: dict[int, Descriptor] = {}
        while address not in chain and len(chain) < MAX_CHAIN:
            chain[address], following = self._descriptor(device.descriptor, address, event)
            if not following:
                return list(chain.values())
            address = following
        reason = "comes round to this again" if address in chain else f"is over {MAX_CHAIN} long"
        last = Descriptor(address=hex(address), words=[], garbage=f"The chain {reason}.")
        return [*chain.values(), last]

    def _descriptor(self, form: DescriptorLayout, address: int, at: int) -> tuple[Descriptor, int]:
        """Also the next one's address, or 0."""
        try:
            data = [byte for byte in self._memory.read(address, form.size, at) if byte is not None]
        except DamageError as error:
            return Descriptor(address=hex(address), words=[], garbage=error.problems[0].message), 0
        if len(data) < form.size:
            garbage = "No memory was dumped at this address."
            return Descriptor(address=hex(address), words=[], garbage=garbage), 0
        values = {w.name: int.from_bytes(data[w.offset :][: w.width], "little") for w in form.words}
        words = [
            Word(
                name=word.name,
                value=padded_hex(values[word.name], word.width),
                fields=decode(word, values[word.name]),
            )
            for word in form.words
        ]
        faults = [
            f"Its {field.name} is {field.value}, which means nothing."
            for word in words
            for field in word.fields
            if field.name in form.checked and field.meaning is None
        ]
        if address % form.alignment:
            faults.insert(0, f"Its address is no multiple of {form.alignment}.")
        descriptor = Descriptor(address=hex(address), words=words, garbage=" ".join(faults) or None)
        return descriptor, 0 if faults else values[form.next] & ALL_BITS

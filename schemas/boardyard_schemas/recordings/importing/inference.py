# SPDX-License-Identifier: Apache-2.0
"""Makes a recording of a raw log: infers its interrupts, polling loops, jobs and requests."""

from collections.abc import Callable

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.devices.model import Activity
from boardyard_schemas.recordings.draft import over_limit
from boardyard_schemas.recordings.importing.log import Cue, Log, as_bytes
from boardyard_schemas.recordings.importing.polls import apply_announced_waits, fold_polls
from boardyard_schemas.recordings.layout import Flag, Kind, Records, SpanKind
from boardyard_schemas.recordings.registers import RegisterTable, encode, name_banks

HANDLER_GAP_NS = 200_000
"""With nothing else to tell two interrupts apart, a pause this long does."""
_CLEARED_WITHIN_EVENTS = 64


def infer(log: Log, events: Records, cues: Records, handlers: Records) -> None:
    """Sets the events and spans of the log's draft."""
    banks = name_banks([(window.block, window.device) for window in log.windows], log.catalog)
    if log.knows_contexts:
        interrupts = _interrupts_by_context(log, events, handlers)
    else:
        interrupts = _interrupts_by_registers(log, events, RegisterTable(events, banks))
    events, cues, interrupts = _with_waits(events, cues, interrupts)
    table = RegisterTable(events, banks)
    requests = _between_cues(log, events, cues, SpanKind.REQUEST)
    spans = [interrupts, requests, _between_cues(log, events, cues, SpanKind.PHASE)]
    for ref, bank in enumerate(banks):
        for activity in bank.device.activities if bank.device else ():
            # The log's own word on its requests is better than a guess from registers.
            if activity.kind == "job" or not len(requests):
                spans += _activities(log, events, table, ref, activity)
    spans.append(_waits(log, events, cues, table))
    log.draft.events, log.draft.spans = events, np.concatenate(spans)


def _spans(kind: SpanKind, firsts: Records, lasts: Records, labels: Records | int) -> Records:
    spans = np.zeros(len(firsts), layout.SPAN)
    spans["kind"], spans["first"], spans["last"], spans["label"] = kind, firsts, lasts, labels
    return spans


def _labels(log: Log, keys: Records, label_of: Callable[[int], str]) -> Records:
    different, rows = encode(keys)
    return np.array([log.draft.text(label_of(k)) for k in different.tolist()], np.uint32)[rows]


def _paired(
    kind: SpanKind, starts: Records, ends: Records, labels: Records | int, count: int
) -> Records:
    """A start whose end does not come before the next start is unfinished, and lasts until then.

    Positions that differ in their multiple of `count`, the number of events, never pair.
    """
    never = np.iinfo(np.int64).max
    limits = np.append(starts[1:] - 1, never)[: len(starts)]
    limits = np.minimum(limits, (starts // count + 1) * count - 1)
    found = np.append(ends, never)[np.searchsorted(ends, starts, "right")]
    spans = _spans(kind, starts % count, np.minimum(found, limits) % count, labels)
    spans["flags"][found > limits] = layout.UNFINISHED
    return spans


def _interrupts_by_context(log: Log, events: Records, handlers: Records) -> Records:
    inside = np.flatnonzero(events["flags"] & Flag.IN_INTERRUPT)
    inside = inside[np.argsort(handlers[inside], kind="stable")]
    begins = np.diff(handlers[inside], prepend=-1) != 0
    if not log.knows_handler_edges:
        begins[1:] |= np.diff(events["time_ns"][inside].astype(np.int64)) > HANDLER_GAP_NS
    firsts, lasts = inside[begins], inside[np.roll(begins, -1)]

    def label_of(source: int) -> str:
        return log.functions.get(source, ("",))[0] or "interrupt"

    labels = _labels(log, events["source"][firsts], label_of)
    return _spans(SpanKind.INTERRUPT, firsts, lasts, labels)


def _interrupts_by_registers(log: Log, events: Records, table: RegisterTable) -> Records:
    spans = [np.zeros(0, layout.SPAN)]
    for ref, bank in enumerate(table.banks):
        for line in bank.device.interrupts if bank.device else ():
            for _, register in table.named(ref, line.raised.name):
                raised = table.triggered(ref, line.raised, register.instance)
                cleared = table.triggered(ref, line.cleared, register.instance)
                # Reads of a status that was not cleared in between saw the same interrupt.
                clears_before = np.searchsorted(cleared, raised)
                raised = raised[np.diff(clears_before, prepend=-1) != 0]
                found = np.append(cleared, 2**40)[np.searchsorted(cleared, raised)]
                lasts = np.where(found - raised <= _CLEARED_WITHIN_EVENTS, found, raised)
                events["flags"][np.concatenate([raised, lasts])] |= Flag.IN_INTERRUPT
                spans.append(_spans(SpanKind.INTERRUPT, raised, lasts, log.draft.text(line.name)))
    return np.concatenate(spans)


def _with_waits(
    events: Records, cues: Records, interrupts: Records
) -> tuple[Records, Records, Records]:
    """Puts a wait for each interrupt before its handler, and moves the spans to take it in."""
    firsts = np.unique(interrupts["first"]).astype(np.intp)
    if len(events) + len(firsts) > layout.MAX_EVENTS:
        raise over_limit("events", layout.MAX_EVENTS)
    waits = np.zeros(len(firsts), layout.EVENT)
    waits["kind"], waits["flags"] = Kind.WAIT_IRQ, Flag.INFERRED
    waits["time_ns"] = events["time_ns"][firsts]
    interrupts["last"] += np.searchsorted(firsts, interrupts["last"], "right").astype(np.uint32)
    interrupts["first"] += np.searchsorted(firsts, interrupts["first"]).astype(np.uint32)
    events = np.insert(as_bytes(events), firsts, as_bytes(waits)).view(layout.EVENT)
    return events, np.insert(cues, firsts, Cue.NONE), interrupts


def _between_cues(log: Log, events: Records, cues: Records, kind: SpanKind) -> Records:
    """Phases nest, and two hosts' requests overlap, so each subject is paired apart."""

    def looked_up(table: dict[int, int], rows: Records) -> Records:
        return np.array([table[text] for text in events["link"][rows].tolist()], np.int64)

    def positions(edge: str) -> Records:
        rows = np.flatnonzero(cues == int(Cue[f"{kind.name}_{edge}"]))
        return np.sort(looked_up(log.subjects, rows) * len(events) + rows)

    starts = positions("START")
    labels = looked_up(log.labels, starts % len(events))
    return _paired(kind, starts, positions("END"), labels, len(events))


def _activities(
    log: Log, events: Records, table: RegisterTable, bank_ref: int, activity: Activity
) -> list[Records]:
    spans = []
    for _, register in table.named(bank_ref, activity.start.name):
        starts = table.triggered(bank_ref, activity.start, register.instance)
        ends = table.triggered(bank_ref, activity.end, register.instance)
        label = f"{activity.name} on {register.group}" if register.group else activity.name
        kind = SpanKind[activity.kind.upper()]
        spans.append(_paired(kind, starts, ends, log.draft.text(label), len(events)))
    return spans


def _waits(log: Log, events: Records, cues: Records, table: RegisterTable) -> Records:
    is_known = np.zeros(len(table), bool)
    is_known[list(table.known)] = True
    can_poll = (table.varying_bits("data") == 0) & (table.bank_refs != 0)
    names = {name: number for number, (name, _) in enumerate(log.functions.values())}
    functions = np.zeros(max(log.functions) + 1, np.int64)
    functions[list(log.functions)] = [names[name] for name, _ in log.functions.values()]
    sites = functions.take(events["source"], mode="clip") << 32 | table.numbers
    sites = encode(sites << 2 | events["flags"] // Flag.IN_INTERRUPT)[1]
    sites = np.where((events["kind"] == int(Kind.READ)) & can_poll[table.numbers], sites, -1)
    firsts, lasts = fold_polls(events, sites, is_known[table.numbers])
    single = apply_announced_waits(events, np.flatnonzero(cues == int(Cue.WAIT_FOR)))
    firsts, lasts = np.concatenate([firsts, single]), np.concatenate([lasts, single])
    return _spans(SpanKind.WAIT, firsts, lasts, _labels(log, table.numbers[firsts], table.name))

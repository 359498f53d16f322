# SPDX-License-Identifier: Apache-2.0
"""Events and jobs, for a person at a terminal."""

from collections.abc import Iterable

from boardyard.terminal import print_facts, print_line, print_table
from boardyard_schemas.recordings.models import (
    Event,
    EventDetail,
    EventPage,
    FieldValue,
    Job,
    RecordingSpan,
    SourceLocation,
    SpanPage,
    Word,
)
from boardyard_schemas.units import counted, duration_text


def event_text(event: Event) -> str:
    return " ".join(filter(None, [event.kind, event.target, event.value]))


def source_text(source: SourceLocation | None) -> str:
    if source is None:
        return ""
    place = source.file and ":".join(map(str, filter(None, [source.file, source.line])))
    return " ".join(filter(None, [source.function, source.caller and f"<- {source.caller}", place]))


def time_text(time_ns: int | None) -> str:
    return "" if time_ns is None else duration_text(time_ns)


def print_events(page: EventPage) -> None:
    if not page.events:
        print("No event matches.")
        return
    rows = [
        [
            *(str(event.index), _seconds(event.time_ns), event.kind + "*" * event.repeat),
            *(event.target, event.value or "", _remarks(event), source_text(event.source)),
        ]
        for event in page.events
    ]
    _print_used_columns(["Event", "Time (s)", "Kind", "Target", "Value", "Says", "Source"], rows)
    if any(event.repeat for event in page.events):
        print("* An earlier turn of a polling loop.")
    if left := page.total - page.offset - len(page.events):
        print(f"{left:,} more match. Go on with --first {page.events[-1].index + 1}.")


def print_event(detail: EventDetail) -> None:
    event = detail.event
    print_line(f"Event {event.index}: {detail.action}")
    print_facts(
        {
            "About": detail.description,
            "Address": " ".join(filter(None, [detail.bank, detail.address])),
            "Says": None if detail.fields else event.text,
            "Time": event.time_ns is not None and f"{_seconds(event.time_ns)} s",
            "Loop": event.folded and f"after {counted(event.folded, 'earlier turn')}",
            "Context": event.context != "task" and event.context,
            "Varies": detail.varies,
            "Replayed": not detail.replayed and "no",
            "Source": source_text(event.source),
            "Log": detail.line and f"line {detail.line}",
            "Yields": detail.yields
            and f"{detail.yields.name}, recorded as {detail.yields.recorded}",
            "Within": ", ".join(f"{span.kind} {span.number}" for span in detail.within),
        }
    )
    for formula in detail.formulas:
        names = ", ".join(variable.name for variable in formula.depends_on) or "nothing"
        recorded = formula.recorded or "a division by zero"
        print_line(f"Its {formula.role} is {formula.text}: {recorded}, from {names}.")
    if detail.fields:
        print()
        rows = [[_bits(f), f.name, f.value, f.meaning or "", f.varies or ""] for f in detail.fields]
        _print_used_columns(["Bits", "Field", "Value", "Meaning", "Varies"], rows)


def print_spans(page: SpanPage) -> None:
    kind = page.spans[0].kind
    rows = [
        [str(span.number), _extent(span), time_text(span.duration_ns), span.label]
        for span in page.spans
    ]
    _print_used_columns([kind.capitalize(), "Events", "Took", "Label"], rows)
    if left := page.total - len(page.spans):
        print(f"And {left:,} more. Show one with --job N.")


def print_job(job: Job) -> None:
    span = job.span
    took = "" if span.duration_ns is None else f", {time_text(span.duration_ns)}"
    print_line(f"{span.kind.capitalize()} {span.number}: {span.label}")
    print(f"Events {_extent(span)}{took}")
    if job.settings:
        print()
        _print_words("Register", job.settings)
    for descriptor in job.descriptors:
        garbage = f" is garbage: {descriptor.garbage}" if descriptor.garbage else ""
        print()
        print_line(f"The descriptor at {descriptor.address}{garbage}")
        _print_words("Member", descriptor.words)


def _print_words(heading: str, words: Iterable[Word]) -> None:
    rows = [
        [word.name, word.value, "" if word.event is None else str(word.event), _set(word.fields)]
        for word in words
    ]
    if rows:
        _print_used_columns([heading, "Value", "Event", "Fields"], rows)


def _print_used_columns(headings: list[str], rows: list[list[str]]) -> None:
    used = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    kept, *cells = ([row[column] for column in used] for row in [headings, *rows])
    print_table(kept, cells, left=len(kept))


def _set(fields: Iterable[FieldValue]) -> str:
    shown = (field for field in fields if field.meaning or int(field.value, 16))
    return " ".join(f"{field.name}={field.meaning or field.value}" for field in shown)


def _remarks(event: Event) -> str:
    turns = f"(after {counted(event.folded, 'turn')})" if event.folded else ""
    return f"{event.text} {turns}".strip()


def _seconds(time_ns: int | None) -> str:
    return "" if time_ns is None else f"{time_ns // 10**9}.{time_ns % 10**9:09}"


def _bits(field: FieldValue) -> str:
    return str(field.low) if field.high == field.low else f"{field.high}:{field.low}"


def _extent(span: RecordingSpan) -> str:
    return f"{span.first}-{span.last}" + " (unfinished)" * span.unfinished

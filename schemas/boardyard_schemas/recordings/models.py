# SPDX-License-Identifier: Apache-2.0
"""What the inspector says of a recording. Imports no NumPy.

Addresses and values may not fit a JavaScript number, so they are hexadecimal text. Events are
counted from 0, and times are nanoseconds since the first one.
"""

from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model, Origin

MAX_PAGE = 500
MAX_MEMORY_BYTES = 4096
MAX_PIXELS = 4000

Hex = Annotated[str, Field(pattern=r"^0x[0-9a-fA-F]{1,16}$")]
EventIndex = Annotated[int, Field(ge=0, lt=2**32)]

KindName = Literal[
    "read",
    "write",
    "poll",
    "wait_irq",
    "delay",
    "dma_alloc",
    "random",
    "timestamp",
    "page_table",
    "map",
    "unmap",
    "upload",
    "copy_in",
    "copy_out",
    "mark",
]
SpanKindName = Literal["job", "request", "interrupt", "wait", "phase", "commit", "speculation"]
Variation = Literal["data", "address", "volatile"]
"""Why bits differ between correct runs: payload, a relocated address, or timing and the like."""


class Bank(Model):
    """A window of registers that the recording touches."""

    name: str
    device: str | None
    base: Hex | None
    size: int
    named: bool
    """Whether a register map is known for it."""


class RecordingSummary(Model):
    name: str
    format: str
    """What it was read from: boardyard, mali, v3d-ftrace, mmc-ftrace, rwmmio or mmiotrace."""
    version: int
    system: Literal["log", "gpurip", "driverlet"]
    """A log is what a driver was seen to do. The others are made to be replayed."""
    device: str | None
    origin: Origin
    banks: list[Bank]
    events: int
    reads: int
    """Raw accesses to registers, with every turn of a polling loop. So is `writes`."""
    writes: int
    polls: int
    jobs: int
    requests: int
    interrupts: int
    regions: int
    dumped_pages: int
    """Uploaded memory, in pages of 4,096 bytes."""
    parameters: int
    duration_ns: int | None
    """Null if its events have no times."""
    warnings: list[str]


class EventFilter(Model):
    """Every part that is given must hold."""

    q: Annotated[str, Field(max_length=200)] = ""
    """At most 8 words, all of which must match: part of a register's name, of a source location or
    of a mark; a kind; a value or offset such as 0x8017; FIELD=VALUE; or reg:NAME for one register
    exactly. A leading - negates a word."""
    kinds: Annotated[list[KindName], Field(max_length=32)] = []
    first: EventIndex = 0
    last: EventIndex | None = None
    unfold: bool = False
    """Also lists the earlier turns of polling loops."""


class FieldValue(Model):
    name: str
    high: int
    low: int
    value: Hex
    meaning: str | None
    """The name that the map gives this value."""
    varies: Variation | None = None


class SourceLocation(Model):
    function: str | None
    caller: str | None
    file: str | None
    line: int | None


class Event(Model):
    """A row of the event table."""

    index: int
    time_ns: int | None
    kind: KindName
    target: str
    """A register's name, else its bank and offset; an address or its expression; or nothing."""
    value: Hex | None
    """Null if the event has none, or it is an expression."""
    text: str
    """The rest in a line: the fields that are set, an expression, a size, a mark's words."""
    folded: int
    """How many reads just before this poll were earlier turns of its loop."""
    repeat: bool
    """It is one of those earlier turns."""
    context: Literal["task", "interrupt", "softirq"]
    inferred: bool
    """The importer concluded it, or that this read ended a loop."""
    source: SourceLocation | None


class EventPage(Model):
    total: int
    """Rows that pass the filter."""
    offset: int
    events: list[Event]


class Position(Model):
    """An event, and its row under a filter. Both are null if there is no such row."""

    index: int | None
    row: int | None
    matches: int | None = None
    """Of a search: how many rows match."""


class RecordingSpan(Model):
    id: int
    kind: SpanKindName
    number: int
    """Among those of its kind, from 1."""
    label: str
    first: int
    last: int
    start_ns: int | None
    duration_ns: int | None
    unfinished: bool
    """The recording does not show its end."""


class SpanPage(Model):
    total: int
    offset: int
    spans: list[RecordingSpan]


class Variable(Model):
    """A parameter that the caller gives, or the result of an event."""

    name: str
    event: int | None
    """The event that yields it. Null for a parameter."""
    recorded: Hex
    """Its value when the recording was made."""
    uses: int
    used_by: list[int]
    """The first 50 of the events whose expressions name it."""


class Formula(Model):
    role: Literal["address", "value", "size", "constraint"]
    text: str
    recorded: Hex | None
    """What it comes to with the recorded values. Null if it divides by zero."""
    depends_on: list[Variable]
    """The variables that it names, and those that their events depend on in turn."""


class EventDetail(Model):
    event: Event
    action: str
    """As the papers write it, such as RegReadWait(AS_STATUS, 0x1, 0x0, 100 us)."""
    bank: str | None
    address: Hex | None
    """An offset in the bank, or an address in memory if there is no bank."""
    width: int | None
    description: str | None
    varies: Variation | None
    fields: list[FieldValue]
    mask: Hex | None
    size: int | None
    timeout_us: int | None
    replayed: bool
    line: int | None
    """In the log that it was imported from."""
    yields: Variable | None
    formulas: list[Formula]
    within: list[RecordingSpan]


class Bar(Model):
    """A span, or several that fall within a pixel."""

    start: int
    end: int
    count: int
    first: int
    """The first event of the first span."""
    span: int
    """The first span's id."""
    label: str | None
    """Null for several."""


class Lane(Model):
    kind: SpanKindName
    total: int
    bars: list[Bar]


class Timeline(Model):
    axis: Literal["time", "events"]
    """Positions are nanoseconds, or events' indexes if they have no times."""
    extent: int
    """The last position of the whole recording. The first is 0."""
    start: int
    end: int
    lanes: list[Lane]
    """Only kinds that the recording has."""
    density: list[int]
    """How many events fall in each pixel."""
    firsts: list[int]
    """For each pixel, the first event at or after its start."""


class RegisterStatistics(Model):
    name: str
    """What follows reg: in a filter."""
    bank: str
    offset: Hex
    description: str | None
    varies: Variation | None
    reads: int
    writes: int
    polls: int
    waited_ns: int | None
    """In loops that poll it."""
    distinct_values: int
    commonest: list[tuple[Hex, int]]
    """Up to three values, with their counts."""
    first: int


class Statistics(Model):
    total: int
    registers: list[RegisterStatistics]
    """The 2,000 most used."""


class Buffer(Model):
    name: str
    role: Literal["input", "output", "synced"]
    """Synced: the runtime exchanged it with the GPU, and it is neither of the others."""
    address: Hex | None
    size: int | None
    """Null if it depends on the parameters."""


class Region(Model):
    address: Hex
    size: int
    permissions: str
    """The GPU's, as in rwx or r--. Empty if the recording does not say."""
    mapped_by: int
    unmapped_by: int | None
    dumped_bytes: int
    holds: list[str]
    """Such as code, job descriptors, input, output."""


class AddressSpace(Model):
    total: int
    regions: list[Region]
    """The first 5,000, by address."""
    buffers: list[Buffer]
    peak_bytes: int
    """The most that is mapped at once."""


class Memory(Model):
    address: Hex
    data: list[int | None]
    """A byte is null where nothing was dumped."""


class Word(Model):
    """A register that set a job up, or a member of its descriptor."""

    name: str
    value: Hex
    fields: list[FieldValue]
    event: int | None = None


class Descriptor(Model):
    address: Hex
    words: list[Word]
    garbage: str | None
    """Why this cannot be a descriptor. The chain is not followed past it."""


class Job(Model):
    """A job or a request."""

    span: RecordingSpan
    settings: list[Word]
    descriptors: list[Descriptor]


class Constraint(Model):
    text: str
    holds: bool
    """For the recorded values."""
    depends_on: list[str]
    source: SourceLocation | None


class Template(Model):
    parameters: list[Variable]
    results: list[Variable]
    constraints: list[Constraint]
    """What the parameters must satisfy for this template to be chosen."""
    buffers: list[Buffer]


class Signature(Model):
    state: Literal["unsigned", "trusted", "unknown_key", "invalid"]
    """unknown_key: the bytes are as that key signed them, but it is none of those trusted."""
    key: str | None
    """The signer's public key, in hexadecimal."""


class Finding(Model):
    severity: Literal["error", "warning"]
    message: str
    event: int | None
    """The first that it is true of."""
    count: int


class RecordingVerdict(Model):
    """Of a recording that opens. One whose bytes break the format is refused instead."""

    sound: bool
    """No finding is an error, and the signature is not invalid."""
    signature: Signature
    findings: list[Finding]
    checked: list[str]
    """What was looked at, in words."""


class RecordingImportOptions(Model):
    devices: Annotated[list[Annotated[str, Field(max_length=300)]], Field(max_length=32)] = []
    """For rwmmio and mmiotrace logs, what lies where: DEVICE[/BLOCK][@BASE]."""

# SPDX-License-Identifier: Apache-2.0
"""What a trace says about itself, and the answers it gives. Imports no NumPy.

Times are nanoseconds from the trace's start, and a range holds its start but not its end.
"""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from boardyard_schemas.base import Model, Origin

MAX_TIME_NS = 2**53 - 1  # about 104 days; the largest integer that a browser holds exactly
MAX_PIXELS = 16_384

TimeNs = Annotated[int, Field(ge=-MAX_TIME_NS, le=MAX_TIME_NS)]
DurationNs = Annotated[int, Field(ge=0, le=MAX_TIME_NS)]
Name = Annotated[str, Field(min_length=1, max_length=200)]


class Measurand(StrEnum):
    """What a channel holds, in watts, amperes or volts."""

    POWER = "power"
    CURRENT = "current"
    VOLTAGE = "voltage"


class SampleKind(StrEnum):
    """Whether a sample is a reading at its time, or the mean from its time to the next one's."""

    INSTANT = "instant"
    MEAN = "mean"


class Channel(Model):
    """One quantity of one rail."""

    rail: Name
    quantity: Measurand = Measurand.POWER


class TraceHeader(Model):
    """What is known before the first sample."""

    origin: Origin
    source: str = Field(max_length=1000)
    """The meter, model or file that the samples came from."""
    started_at: AwareDatetime | None = None
    """The wall-clock time of the trace's time zero."""
    channels: list[Channel] = Field(min_length=1, max_length=64)
    total_rail: Name | None = None
    """The rail that already includes the others, and so is never added to them."""
    digital: list[Name] = Field(default=[], max_length=32)
    """The names of the digital lines."""
    rate_hz: Annotated[float, Field(ge=1e-5, le=1e9)] | None
    """Samples a second, or null when each sample carries its own time."""
    sample_kind: SampleKind
    resolution_ns: DurationNs | None = None
    """The shortest span that the source resolves, which may be longer than a sample."""

    @property
    def rails(self) -> list[str]:
        """The rails' names, in the order of their first channels."""
        return list(dict.fromkeys(channel.rail for channel in self.channels))

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for channel in self.channels:
            if self.channels.count(channel) > 1:
                raise ValueError(f"rail {channel.rail!r} has two {channel.quantity} channels")
        for line in self.digital:
            if self.digital.count(line) > 1:
                raise ValueError(f"two digital lines are named {line!r}")
        if self.total_rail is not None and self.total_rail not in self.rails:
            raise ValueError(f"total_rail {self.total_rail!r} is not one of {self.rails}")
        return self


class MarkerKind(StrEnum):
    """Whether a marker opens a phase, closes one or stands alone."""

    BEGIN = "begin"
    END = "end"
    INSTANT = "instant"


class Marker(Model):
    """A named moment on the trace's clock."""

    kind: MarkerKind
    name: Name
    time_ns: TimeNs
    uncertainty_ns: DurationNs | None = None
    """How far the true time may lie on either side."""
    operations: Annotated[int, Field(ge=1, le=MAX_TIME_NS)] | None = None
    """How many operations, such as inferences, the phase holds. An end's count wins."""
    id: Annotated[int, Field(ge=0, le=MAX_TIME_NS)] | None = None
    """A later marker with the same id takes this one's place, as when drift is corrected."""


class Phase(Model):
    """The time between a begin marker and the end marker of the same name."""

    name: str
    start_ns: int
    end_ns: int | None
    """Null for a phase that has not ended."""
    uncertainty_ns: int | None = None
    """The larger of its markers' uncertainties; null if either is unknown."""
    operations: int = 1


class Gap(Model):
    """A range with no samples, across which nothing is integrated."""

    start_ns: int
    end_ns: int


class Alignment(Model):
    """How the board's clock was related to the meter's."""

    method: Literal["message exchange", "sync pulses", "shared clock"]
    uncertainty_ns: DurationNs
    """The most by which a time from the board may be out on the trace's clock."""
    drift_ppm: float | None = None
    """How much faster the board's clock ran, which is corrected; null if it was not found."""


class TraceNotes(Model):
    """What was learnt during or after the capture."""

    resolution_ns: DurationNs | None = None
    """The true resolution, which takes the place of the header's."""
    longest_stall_ns: DurationNs | None = None
    """The longest time for which the source was not observed."""
    alignment: Alignment | None = None
    warnings: list[Annotated[str, Field(max_length=10_000)]] = []


class TraceInfo(Model):
    """Everything about a trace but its samples."""

    header: TraceHeader
    samples: int
    """The number of samples in each channel."""
    start_ns: int | None
    """The first sample's time; null while there is none."""
    end_ns: int | None
    """Just past the last sample, so that the range from start to end holds them all."""
    finished: bool
    """False while the trace grows, and for ever if its writer died."""
    gaps: list[Gap]
    markers: list[Marker]
    """In order of time."""
    phases: list[Phase]
    """In order of start, an enclosing phase first."""
    notes: TraceNotes


class Envelope(Model):
    """One value for each of a view's times; null where there is no data."""

    min: list[float | None]
    max: list[float | None]
    mean: list[float | None]
    """Weighted by time."""


class ChannelView(Envelope):
    """One quantity of one rail in a view."""

    rail: str
    quantity: Measurand


class DigitalView(Model):
    """One digital line in a view."""

    name: str
    levels: list[Literal["low", "high", "both"] | None]
    """One for each of the view's times; null in a gap."""


class TraceView(Model):
    """A range of a trace, reduced to one or two buckets a pixel."""

    origin: Origin
    raw: bool
    """True when each bucket is one sample, so that min, max and mean are all its value."""
    times_ns: list[int]
    """Where each bucket starts; it lasts until the next. A gap is a bucket of nulls."""
    end_ns: int | None
    """Where the last bucket ends; null when there are no buckets."""
    channels: list[ChannelView]
    """The header's channels, then the power of each rail that has only current and voltage."""
    total: Envelope | None
    """The whole board's power; null when the trace cannot tell it."""
    digital: list[DigitalView]


class PowerStats(Model):
    """Figures over a window. Means are weighted by time; what the trace cannot tell is null."""

    covered_ns: int
    """The time with readings of power (or else current, or else voltage) behind the figures."""
    energy_j: float | None
    mean_power_w: float | None
    min_power_w: float | None
    peak_power_w: float | None
    charge_c: float | None
    mean_current_a: float | None
    peak_current_a: float | None
    mean_voltage_v: float | None


class RailStats(PowerStats):
    """One rail's figures over a window."""

    rail: str


class WindowStats(Model):
    """Exact figures for a range of time."""

    origin: Origin
    start_ns: int
    end_ns: int
    covered_ns: int
    """The part of the window that lies inside the trace and outside its gaps."""
    samples: int
    """The number of samples whose time is in the window."""
    rails: list[RailStats]
    total: PowerStats
    """The whole board: the total rail if there is one, or else the sum of the rails' power."""


class Rollup(Model):
    """Mean power in watts over equal steps; null for a step with no data."""

    origin: Origin
    step_ns: int
    times_ns: list[int]
    """Where each step starts."""
    rails: dict[str, list[float | None]]
    """Each rail whose power is known."""
    total: list[float | None] | None
    """The whole board; null when the trace cannot tell it."""

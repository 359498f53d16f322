# SPDX-License-Identifier: Apache-2.0
"""What a run of the `streambox` experiment is given."""

from typing import Literal, Self

from pydantic import Field, model_validator

from boardyard_workers.experiments import InputFile, Model
from boardyard_workers.experiments.streambox.benchmarks import BENCHMARKS, BenchmarkName
from boardyard_workers.experiments.streambox.operators import Operator
from boardyard_workers.experiments.streambox.plan import plan_of
from boardyard_workers.experiments.streambox.wire import MOST_BATCH_EVENTS, MOST_VALUE

MOST_SEEDED_EVENTS = 40_000_000


class Columns(Model):
    """Which columns of a CSV file make an event. Case and spaces around a heading do not matter."""

    time: str = "time"
    """Numbers, or dates with times of day."""
    time_unit: Literal["s", "ms", "us", "ns"] = "s"
    """Of times that are numbers."""
    key: str | None = "key"
    """Whole numbers or names. Without it, all events have one key."""
    subkey: str | None = None
    value: str | None = "value"
    """Without it, each value is 1."""
    decimals: int = Field(0, ge=0, le=9)
    """The most decimal places that a value has. Values are kept as whole numbers of that size."""
    decimal_mark: Literal[".", ","] | None = None
    """Needed only if a file's values read both ways."""
    sort: bool = False
    """Sends the events in the order of their times, not of their lines."""
    skip_bad_lines: bool = False
    """Counts them as malformed, instead of refusing the file."""


class StreamBoxParams(Model):
    benchmark: BenchmarkName = "winsum"
    """Gives the pipeline and seeded events. `pipeline` and `csv` take their places."""
    pipeline: list[Operator] | None = Field(None, max_length=12)
    """Your own operators, in order. Each works on one window at a time."""
    csv: InputFile | None = None
    """Your own events, one a line under a line of headings, in the order in which they arrive."""
    second_csv: InputFile | None = None
    """The other stream of a union or a join."""
    columns: Columns = Columns()
    window_ms: int = Field(1000, ge=1, le=MOST_VALUE)
    lateness_ms: int = Field(25, ge=0, le=MOST_VALUE)
    """How long a window waits for events that come out of order. Later ones are counted."""
    windows: int = Field(4, ge=1, le=1000)
    """Of seeded events."""
    window_events: int | None = Field(None, ge=1)
    """Seeded events in each window of each stream. Without it, a million, or 200,000 for `join`."""
    batch: int = Field(100_000, ge=1, le=MOST_BATCH_EVENTS)
    """The most events in a frame."""
    rate: int | None = Field(None, ge=1, le=MOST_VALUE)
    """Events a second. Without it, the source sends as fast as the engine takes them."""
    threads: int = Field(1, ge=1, le=32)
    """Of the control plane. OP-TEE lets one at a time into the data plane."""
    memory_kib: int = Field(8192, ge=16, le=2**21)
    """For uArrays."""
    pressure_pct: int = Field(33, ge=0, le=100)
    """Above this share of that memory, the source waits until all that is due has been done."""
    placement: Literal["hints", "generation"] = "hints"
    """With `generation`, all that one primitive makes shares a uGroup: the paper's baseline."""
    fresh_ms: int = Field(10_000, ge=1)
    """The longest wait that the verifier accepts."""
    boost: bool = False
    """Lets a virtual board run as fast as its host can, so that times no longer count cycles."""
    pairs: int = Field(1, ge=0, le=50)
    """How often to run it with clear ingress and then with no protection, for their ratio."""
    tampers: int = Field(0, ge=0, le=100)
    """How often the control plane drops, repeats, misroutes and delays data, of each."""
    seed: int = Field(1, ge=0)

    @property
    def operators(self) -> list[Operator]:
        return (
            list(BENCHMARKS[self.benchmark].operators) if self.pipeline is None else self.pipeline
        )

    @property
    def events_in_a_window(self) -> int:
        return self.window_events or BENCHMARKS[self.benchmark].window_events

    @model_validator(mode="after")
    def _check(self) -> Self:
        plan = plan_of(self.operators, self.window_ms)
        if self.second_csv and not self.csv:
            raise ValueError("There is a second_csv but no csv. Give both.")
        if self.csv and plan.streams == 2 and not self.second_csv:
            raise ValueError("This pipeline takes two streams. Give second_csv.")
        if self.second_csv and plan.streams == 1:
            raise ValueError("This pipeline takes one stream. Start it with union, or add a join.")
        if plan.needs_subkey and not (
            self.columns.subkey if self.csv else self.benchmark == "power"
        ):
            raise ValueError(
                "This pipeline needs subkeys. Name columns.subkey, or take power's events."
            )
        if self.csv:
            return self
        if plan.streams * self.windows * self.events_in_a_window > MOST_SEEDED_EVENTS:
            raise ValueError(
                f"That is over {MOST_SEEDED_EVENTS:,} events. Lower windows or window_events."
            )
        if self.windows * self.window_ms > MOST_VALUE:
            raise ValueError("Those windows last over 24 days. Lower windows or window_ms.")
        return self

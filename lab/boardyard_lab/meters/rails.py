# SPDX-License-Identifier: Apache-2.0
"""How an instrument's inputs are wired to a board's rails, as the inventory says it."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from boardyard_lab.validation import refusal
from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Title
from boardyard_schemas.problems import Problem, suggest
from boardyard_schemas.traces import Measurand


class Probe(Model):
    """One quantity of a rail: the input's reading, over the shunt, times gain, plus offset."""

    input: Title
    shunt_ohms: Annotated[float, Field(ge=1e-6, le=1e9)] | None = None
    gain: Annotated[float, Field(ge=-1e9, le=1e9)] = 1
    offset: Annotated[float, Field(ge=-1e6, le=1e6)] = 0

    @field_validator("gain")
    @classmethod
    def _check_gain(cls, gain: float) -> float:
        if gain == 0:
            raise ValueError("A gain of 0 would erase the readings. Use 1 for no correction.")
        return gain


_ProbeOrInput = Annotated[
    Probe | None, BeforeValidator(lambda v: {"input": v} if isinstance(v, str) else v)
]


class Rail(Model):
    power: _ProbeOrInput = None
    current: _ProbeOrInput = None
    voltage: _ProbeOrInput = None
    supply_v: Annotated[float, Field(gt=0, le=10_000)] | None = None
    """The voltage to take for granted, where none is measured."""

    def source_of(self, probe: Probe) -> object:
        """Equal for probes that read the same thing."""
        return probe.input

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.power or self.current):
            raise ValueError("This rail has neither 'power' nor 'current'. Give one.")
        if self.supply_v and (self.power or self.voltage):
            raise ValueError(
                "Its power or voltage is measured, yet it has 'supply_v'. Remove that."
            )
        return self


class Tap(NamedTuple):
    """A probe, and where it is."""

    rail: str
    quantity: Measurand
    probe: Probe


class RailSettings(Model):
    """What every meter but the virtual one is told."""

    rails: dict[Name, Rail] = Field(min_length=1, max_length=20)
    total_rail: Name | None = None
    """The rail that already includes the others."""

    @property
    def taps(self) -> list[Tap]:
        return [
            Tap(name, quantity, probe)
            for name, rail in self.rails.items()
            for quantity in Measurand
            if (probe := getattr(rail, quantity))
        ]

    @property
    def inputs(self) -> list[str]:
        """Each once, though rails may share one, such as their voltage."""
        return list(dict.fromkeys(tap.probe.input for tap in self.taps))

    def measurand_of(self, name: str) -> Measurand | None:
        """What an input reads, if its name tells. Raises ValueError if there can be none such."""
        return None

    def rescales_for_shunts(self) -> bool:
        """Whether a current or power may have been worked out for a shunt other than the real."""
        return False

    def check_wiring(self, tap: Tap, reads: Measurand | None) -> None:
        """Raises ValueError unless an input that reads this can give the tap's quantity."""
        wanted, shunted = tap.quantity, tap.probe.shunt_ohms is not None
        if (wanted, reads) == (Measurand.CURRENT, Measurand.VOLTAGE):
            if not shunted:
                raise ValueError("This input reads a voltage. Give 'shunt_ohms' to get a current.")
        elif reads not in (None, wanted):
            raise ValueError(f"This input reads {reads}, not {wanted}. Choose another.")
        elif shunted and (wanted is Measurand.VOLTAGE or not self._may_be_shunted(wanted, reads)):
            raise ValueError(f"This reading of {wanted} needs no shunt. Remove 'shunt_ohms'.")

    def _may_be_shunted(self, wanted: Measurand, reads: Measurand | None) -> bool:
        return self.rescales_for_shunts() or (wanted is Measurand.CURRENT and reads is None)

    def _problems(self) -> Iterator[Problem]:
        if self.total_rail is not None and self.total_rail not in self.rails:
            fix = suggest(self.total_rail, self.rails)
            yield Problem(path=("total_rail",), message="There is no such rail.", fix=fix)
        counted: dict[object, str] = {}
        for tap in self.taps:
            place = "rails", tap.rail, tap.quantity
            if tap.quantity is not Measurand.VOLTAGE:
                source = self.rails[tap.rail].source_of(tap.probe)
                if (other := counted.setdefault(source, tap.rail)) != tap.rail:
                    message = f"Rail {other} has this input too, so it would be counted twice."
                    yield Problem(path=place, message=message, fix="Give each rail its own.")
            try:
                self.check_wiring(tap, self.measurand_of(tap.probe.input))
            except ValueError as error:
                yield Problem(path=place, message=str(error), fix="")

    @model_validator(mode="after")
    def _check_rails(self) -> Self:
        if problems := list(self._problems()):
            raise refusal(problems)
        return self

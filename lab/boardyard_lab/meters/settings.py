# SPDX-License-Identifier: Apache-2.0
"""The `meter` of a board in the inventory."""

import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from boardyard_lab.meters.rails import Probe, Rail, RailSettings
from boardyard_lab.validation import parse_variant, refusal
from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Title
from boardyard_schemas.problems import Problem, suggest
from boardyard_schemas.traces import Measurand

MAX_SIGROK_VALUES_A_SECOND = 400_000  # each is printed and parsed, in about a microsecond

_Milliseconds = Annotated[float, Field(gt=0, le=10_000)]
_Ascii = Annotated[str, Field(pattern="^[ -~]+$", max_length=200)]
_SCPI_WORDS = {"VOLT": Measurand.VOLTAGE, "CURR": Measurand.CURRENT, "POW": Measurand.POWER}
_SENSOR_WORDS = {
    "hwmon": {"in": Measurand.VOLTAGE, "curr": Measurand.CURRENT, "power": Measurand.POWER},
    "iio": {str(measurand): measurand for measurand in Measurand},
}


class VirtualMeterSettings(Model):
    """Power modelled from a virtual board's activity."""

    type: Literal["virtual"]
    stall_limit_ms: float = Field(default=500, gt=0, le=3_600_000)
    """The longest host stall that leaves a measurement usable."""


class SigrokSettings(RailSettings):
    """The analog channels of a device that sigrok drives."""

    type: Literal["sigrok"]
    driver: Annotated[str, Field(pattern="^[A-Za-z0-9][!-~]*$", max_length=200)]
    """As for `sigrok-cli --driver`, with any `:conn=...`."""
    config: dict[Name, Annotated[str, Field(pattern="^[^:]+$")] | int | float] = Field(default={})
    rate_hz: Annotated[StrictInt, Field(ge=1)] | None = None
    """Null for an instrument with no sample clock, such as a multimeter."""
    latency_ms: _Milliseconds = 20
    """The longest that a sample takes to reach the lab host, when nothing holds it up."""
    gap_ms: _Milliseconds = 2000
    """With no rate, the longest step between readings that is not a gap."""
    simulated: bool = False

    @model_validator(mode="after")
    def _check_rate(self) -> Self:
        if (self.rate_hz or 0) * len(self.inputs) > MAX_SIGROK_VALUES_A_SECOND:
            limit = f"The limit is {MAX_SIGROK_VALUES_A_SECOND:,} values a second over all inputs."
            raise refusal([Problem(path=("rate_hz",), message=limit, fix="Lower the rate.")])
        return self


class VisaAddress(Model):
    """labgrid's PyVISADevice, which opens TYPE::URL::INSTR."""

    type: _Ascii
    url: _Ascii | StrictInt
    backend: Title = "@py"


class ScpiSettings(RailSettings):
    """An instrument that answers a query with one number, such as a bench supply."""

    type: Literal["scpi"]
    visa: VisaAddress
    rails: dict[Name, Rail] = Field(
        default={"board": Rail.model_validate({"current": "MEAS:CURR?", "voltage": "MEAS:VOLT?"})},
        min_length=1,
        max_length=20,
    )
    setup: list[_Ascii] = Field(default=[])
    termination: Literal["\n", "\r\n", "\r"] = "\n"
    interval_ms: Annotated[_Milliseconds, Field(ge=1)] = 100
    update_ms: _Milliseconds | None = None
    """For an instrument that answers with its latest reading: how often it takes one."""
    gap_ms: _Milliseconds | None = None
    simulated: bool = False

    def measurand_of(self, name: str) -> Measurand | None:
        if "?" not in name or not name.isascii():
            raise ValueError("This is not a query. Write one such as MEAS:CURR?.")
        named = [measurand for word, measurand in _SCPI_WORDS.items() if word in name.upper()]
        return named[0] if len(named) == 1 else None


class SensorAddress(Model):
    """Every key that is given must match, and only one sensor may."""

    name: Title | None = None
    address: Annotated[StrictInt, Field(ge=0, le=0x3FF)] | None = None
    """On its I2C bus."""
    parent: Title | None = None
    """A device above it in /sys/devices, such as its bus's controller."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.name is None and self.address is None and self.parent is None:
            raise ValueError("This names no sensor. Give its name, address or parent.")
        if re.fullmatch(r"(hwmon|iio:device|i2c-)\d+", self.name or self.parent or ""):
            raise ValueError("That number can change between boots. Use what its 'name' file says.")
        return self


class SensorRail(Rail):
    sensor: Annotated[
        SensorAddress, BeforeValidator(lambda v: {"name": v} if isinstance(v, str) else v)
    ]

    def source_of(self, probe: Probe) -> object:
        return self.sensor, probe.input


class SensorSettings(RailSettings):
    """Sensors that the board's own kernel drives."""

    type: Literal["hwmon", "iio"]
    rails: dict[Name, SensorRail] = Field(min_length=1, max_length=20)  # type: ignore[assignment]
    setup: list[Annotated[str, Field(pattern=r"^[^\x00]+$", max_length=32_000)]] = Field(default=[])
    interval_ms: Annotated[_Milliseconds, Field(ge=1)] = 10
    update_ms: _Milliseconds | None = None
    """How often the sensors take a reading, where the kernel does not say or says less."""
    gap_ms: _Milliseconds | None = None

    def measurand_of(self, name: str) -> Measurand:
        words = _SENSOR_WORDS[self.type]
        number = r"\d+" if self.type == "hwmon" else r"[\w-]*"
        if found := re.fullmatch(f"({'|'.join(words)}){number}", name, re.ASCII):
            return words[found[1]]
        examples = ", ".join(f"{word}1" for word in words)
        raise ValueError(f"This is no {self.type} channel. Write one such as {examples}.")

    def rescales_for_shunts(self) -> bool:
        return True


MeterSettings = VirtualMeterSettings | SigrokSettings | ScpiSettings | SensorSettings

_BY_TYPE: dict[str, type[MeterSettings]] = {
    "virtual": VirtualMeterSettings,
    "sigrok": SigrokSettings,
    "scpi": ScpiSettings,
    "hwmon": SensorSettings,
    "iio": SensorSettings,
}


def parse_meter(given: object) -> MeterSettings | None:
    if given is None or isinstance(given, MeterSettings):
        return given
    if not isinstance(given, dict) or "type" not in given:
        raise ValueError(f"This needs a 'type'. {suggest('', _BY_TYPE)}")
    return parse_variant(given, "type", _BY_TYPE, "meter")


def is_simulated(settings: MeterSettings, *, on_virtual_board: bool) -> bool:
    match settings:
        case SigrokSettings():
            return settings.simulated or settings.driver.partition(":")[0] == "demo"
        case ScpiSettings():
            return settings.simulated or settings.visa.backend.endswith("@sim")
        case SensorSettings():
            return on_virtual_board
        case VirtualMeterSettings():
            return True

# SPDX-License-Identifier: Apache-2.0
"""hwmon and IIO sensors, sampled on the board by the runner and stamped by the board's clock."""

import shlex
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.meters import sysfs
from boardyard_lab.meters.conversion import Conversion
from boardyard_lab.meters.protocol import MeterInfo, SampleBlock
from boardyard_lab.meters.rails import Tap
from boardyard_lab.meters.settings import SensorSettings
from boardyard_lab.meters.stamping import Round, Stamper, gap_limit_ns
from boardyard_lab.runner import Event, Output, Runner
from boardyard_schemas.base import Origin
from boardyard_schemas.traces import Measurand

_SETUP_S = 60


@dataclass(frozen=True)
class _Survey:
    channels: list[sysfs.SensorChannel]
    """One for each tap."""
    update_ns: int
    instrument: str


class SensorMeter:
    """Use it once the board has booted. `connect` opens a further connection to its runner."""

    def __init__(
        self,
        settings: SensorSettings,
        origin: Origin,
        connect: Callable[[], Runner],
        sysfs_root: str = "/sys",
    ) -> None:
        self._settings = settings
        self._origin = origin
        self._connect = connect
        self._sysfs_root = sysfs_root
        self._conversion = Conversion(settings)
        self._interval_ns = round(settings.interval_ms * 1e6)

    def describe(self) -> MeterInfo:
        resolution_ns = max(self._survey.update_ns, self._interval_ns)
        instrument = self._survey.instrument
        return self._conversion.info(self._origin, instrument, "board", resolution_ns=resolution_ns)

    def blocks(self) -> Generator[SampleBlock]:
        survey = self._survey
        gap_ns = gap_limit_ns(self._settings.gap_ms, max(self._interval_ns, survey.update_ns))
        stamper = Stamper(self._conversion, gap_ns, survey.update_ns)
        paths = shlex.join(channel.path for channel in survey.channels)
        command = f"exec boardyard sensors {self._interval_ns} {paths}"
        unfinished = complaints = b""
        with self._connect() as runner, closing(runner.follow(command)) as events:
            for event in events:
                if isinstance(event, Output) and event.stream == "stdout":
                    *lines, unfinished = (unfinished + event.data).split(b"\n")
                    yield from stamper.blocks([self._round(line) for line in lines])
                elif isinstance(event, Output):
                    complaints += event.data
        cause = complaints.decode(errors="replace").strip() or "its sampler was killed"
        raise LabError(f"The board's sensors cannot be read ({cause}).")

    def _round(self, line: bytes) -> Round:
        before, after, *numbers = line.split()
        pairs = zip(map(float, numbers), self._survey.channels, strict=True)
        return Round(int(before), int(after), [(n + c.offset) * c.scale for n, c in pairs])

    @cached_property
    def _survey(self) -> _Survey:
        settings = self._settings
        with self._connect() as runner:
            for command in settings.setup:
                _run(runner, f"set -e; {command}")
            listing = _run(runner, sysfs.listing_command(settings.type, self._sysfs_root))
        present = list(sysfs.sensors_in(listing))
        sensors = {
            name: sysfs.find_sensor(present, rail.sensor, name)
            for name, rail in settings.rails.items()
        }
        channels = [self._channel(sensors[tap.rail], tap) for tap in settings.taps]
        update_s = max((settings.update_ms or 0) / 1e3, *(c.update_s or 0 for c in channels))
        shunts = {
            tap.rail: f" (driver's shunt {channel.shunt_ohms:.9g} Ω)"
            for tap, channel in zip(settings.taps, channels, strict=True)
            if channel.shunt_ohms and tap.quantity is not Measurand.VOLTAGE
        }
        named = (f"{sensor} for {rail}{shunts.get(rail, '')}" for rail, sensor in sensors.items())
        instrument = f"On-board {settings.type}: {', '.join(named)}"
        return _Survey(channels, round(update_s * 1e9), instrument)

    def _channel(self, sensor: sysfs.Sensor, tap: Tap) -> sysfs.SensorChannel:
        name, reads = tap.probe.input, self._settings.measurand_of(tap.probe.input)
        find = sensor.hwmon_channel if self._settings.type == "hwmon" else sensor.iio_channel
        channel = find(name, reads)
        if channel.update_s is None and self._settings.update_ms is None:
            raise LabError(
                f"The driver of {sensor} does not say how often {name} changes. "
                "Give the meter 'update_ms', from the driver's source or the data sheet."
            )
        if tap.probe.shunt_ohms is None or reads is Measurand.VOLTAGE:
            return channel
        if channel.shunt_ohms is None:
            raise LabError(
                f"The driver of {sensor} does not say which shunt it reckons {name} with. "
                "Remove 'shunt_ohms', and correct the reading with 'gain'."
            )
        # Takes the driver's shunt out again, since the real one is divided by later.
        return channel._replace(scale=channel.scale * channel.shunt_ohms)


def _run(runner: Runner, command: str) -> str:
    printed = {"stdout": b"", "stderr": b""}

    def keep(event: Event) -> None:
        if isinstance(event, Output):
            printed[event.stream] += event.data

    failure = f"The meter's set-up command {command.strip()[:200]!r}"
    try:
        status = runner.execute(
            command, cwd="/", env={}, deadline=Deadline(_SETUP_S), on_event=keep
        )
    except TimeoutError as error:
        raise LabError(f"{failure} did not end within {_SETUP_S} s.") from error
    if status:
        complaint = printed["stderr"][-1000:].decode(errors="replace").strip()
        raise LabError(f"{failure} ended with status {status}. {complaint}".strip())
    return printed["stdout"].decode(errors="replace")

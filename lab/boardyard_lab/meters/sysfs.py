# SPDX-License-Identifier: Apache-2.0
"""Finds sensors in a board's sysfs, and what their numbers mean by the kernel's ABI."""

import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from boardyard_lab.errors import LabError
from boardyard_lab.meters.settings import SensorAddress
from boardyard_schemas.traces import Measurand

_FOLDERS = {"hwmon": "class/hwmon/*", "iio": "bus/iio/devices/iio:device*"}
# Reading any other file could start a conversion, or clear an alarm.
_SETTINGS = "name|*update_interval|*_average_interval|*_resistor|*scale|*offset|*sampling_frequency"
_LISTING = """
for folder in {folders}; do
    cd -P "$folder" 2>/dev/null || continue
    echo "$PWD"
    for file in *; do
        value=
        case $file in {settings}) read -r value 2>/dev/null <"$file" ;; esac
        echo "$file=$value"
    done
done
"""
_HWMON_UNITS = {Measurand.VOLTAGE: 1e-3, Measurand.CURRENT: 1e-3, Measurand.POWER: 1e-6}
_IIO_UNIT = 1e-3  # millivolts, milliamperes and milliwatts


class SensorChannel(NamedTuple):
    """Its reading is (the file's number + `offset`) * `scale`, in volts, amperes or watts."""

    path: str
    offset: float
    scale: float
    update_s: float | None
    shunt_ohms: float | None
    """The shunt that its driver reckons with."""


@dataclass(frozen=True)
class Sensor:
    folder: str
    files: dict[str, str]

    def __str__(self) -> str:
        address = "" if self.address is None else f" at {self.address:#04x}"
        return f"{self.files.get('name', 'a sensor')}{address}"

    @property
    def address(self) -> int | None:
        found = re.findall(r"/\d+-([0-9a-f]{4})(?=/)", self.folder)  # the last is behind any mux
        return int(found[-1], 16) & 0x3FF if found else None

    def matches(self, wanted: SensorAddress) -> bool:
        return (
            wanted.name in (None, self.files.get("name"))
            and wanted.address in (None, self.address)
            and wanted.parent in (None, *self.folder.split("/"))
        )

    def hwmon_channel(self, name: str, reads: Measurand) -> SensorChannel:
        file = self._first(name, f"{name}_input", f"{name}_average")
        averaged = [f"{name}_average_interval"] if file.endswith("_average") else []
        update_ms = self._number(*averaged, "update_interval")
        number = name.lstrip("abcdefghijklmnopqrstuvwxyz")
        shunt_micro_ohms = self._number(f"shunt{number}_resistor", "shunt_resistor")
        return SensorChannel(
            path=f"{self.folder}/{file}",
            offset=0,
            scale=_HWMON_UNITS[reads],
            update_s=update_ms / 1e3 if update_ms else None,
            shunt_ohms=shunt_micro_ohms / 1e6 if shunt_micro_ohms else None,
        )

    def iio_channel(self, name: str, reads: Measurand) -> SensorChannel:
        def attribute(key: str) -> float | None:
            """A channel's own, or else one shared by its type, its direction or the device."""
            kind = f"{reads}-{reads}" if f"-{reads}" in name else reads
            return self._number(f"in_{name}_{key}", f"in_{kind}_{key}", f"in_{key}", key)

        file = self._first(name, f"in_{name}_input", f"in_{name}_raw")
        offset, scale = (attribute("offset"), attribute("scale")) if "_raw" in file else (0, 1)
        if not scale:
            raise LabError(f"The driver of {self} gives {name} no scale, so its unit is unknown.")
        rate_hz = attribute("sampling_frequency")
        return SensorChannel(
            path=f"{self.folder}/{file}",
            offset=offset or 0,
            scale=scale * _IIO_UNIT,
            update_s=1 / rate_hz if rate_hz else None,
            shunt_ohms=attribute("shunt_resistor"),
        )

    def _first(self, channel: str, *names: str) -> str:
        if found := next((name for name in names if name in self.files), None):
            return found
        pattern = re.compile(r"(?:in_)?(.+)_(?:input|average|raw)")
        known = sorted({match[1] for name in self.files if (match := pattern.fullmatch(name))})
        raise LabError(f"{self} has no channel {channel}. It has: {', '.join(known) or 'none'}.")

    def _number(self, *names: str) -> float | None:
        if (name := next((name for name in names if name in self.files), None)) is None:
            return None
        try:
            if math.isfinite(number := float(self.files[name])):
                return number
        except ValueError:
            pass
        raise LabError(f"{self.folder}/{name} holds {self.files[name]!r}, not a number.")


def listing_command(kind: str, root: str) -> str:
    return _LISTING.format(folders=f"{shlex.quote(root)}/{_FOLDERS[kind]}", settings=_SETTINGS)


def sensors_in(listing: str) -> Iterator[Sensor]:
    for entry in re.split(r"^(?=/)", listing, flags=re.MULTILINE)[1:]:
        folder, *lines = entry.splitlines()
        yield Sensor(folder, dict(line.partition("=")[::2] for line in lines))


def find_sensor(sensors: list[Sensor], wanted: SensorAddress, rail: str) -> Sensor:
    found = [sensor for sensor in sensors if sensor.matches(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        fault, fix = f"{len(found)} sensors match", "Add its 'address' or 'parent'"
    else:
        fault, fix = "No sensor matches", "Check that the image has its driver"
    seen = "".join(f"\n{sensor}: {sensor.folder}" for sensor in found or sensors)
    raise LabError(f"{fault} that of rail {rail}. {fix}. The board has:{seen or ' none.'}")

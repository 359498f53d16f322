# SPDX-License-Identifier: Apache-2.0
"""The runner's sampler, on files laid out as by drivers that Debian's kernel lacks."""

from contextlib import closing

import numpy as np
import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.meters.sensors import SensorMeter
from boardyard_lab.meters.settings import parse_meter
from boardyard_lab.runner import Runner

INA226 = {"name": "ina226", "update_interval": 35, "shunt_resistor": 10_000}
INA3221 = {"name": "ina3221", "update_interval": 7, "shunt1_resistor": 1, "shunt2_resistor": 5000}
DEVICES = {
    "class/hwmon/hwmon0": ("a.i2c/i2c-1/1-0040/hwmon", INA226 | {"power1_input": 1_500_000}),
    "class/hwmon/hwmon1": ("b.i2c/i2c-2/2-0040/hwmon", INA226 | {"power1_input": 2_500_000}),
    "class/hwmon/hwmon2": (
        "b.i2c/i2c-2/2-0070/i2c-5/5-0042/hwmon",
        INA3221 | {"curr2_input": -400, "in2_input": 3300, "curr1_input": "busy"},
    ),
    "class/hwmon/hwmon3": (
        "acpi/hwmon",
        {"name": "power_meter", "power1_average": 9_000_000, "power1_average_interval": 1000},
    ),
    "bus/iio/devices/iio:device0": (
        "spi0.0",
        {"name": "adc", "sampling_frequency": 50, "in_voltage_scale": 0.5, "in_voltage1_scale": 2}
        | {"in_voltage0_raw": 3000, "in_voltage0_offset": -2048, "in_voltage1_raw": 2500}
        | {"in_power0_input": 750.5, "in_power_scale": 7, "in_current0_raw": 1},
    ),
}


@pytest.fixture
def meter(tmp_path, runner_port):
    for link, (parent, files) in DEVICES.items():
        folder = tmp_path / "devices" / parent / link.rpartition("/")[2]
        folder.mkdir(parents=True)
        (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / link).symlink_to(folder)
        for name, value in files.items():
            (folder / name).write_text(f"{value}\n")

    def meter(kind, setup=(), **rail):
        settings = parse_meter({"type": kind, "rails": {"a": rail}, "setup": [*setup]})
        address = "127.0.0.1", runner_port, Deadline(30)
        return SensorMeter(settings, "modelled", lambda: Runner.connect(*address), str(tmp_path))

    return meter


@pytest.mark.parametrize(
    ("kind", "rail", "values", "resolution_ms"),
    [
        ("hwmon", {"sensor": {"name": "ina226", "parent": "b.i2c"}, "power": "power1"}, [2.5], 35),
        (
            "hwmon",
            {"sensor": {"parent": "a.i2c"}, "power": {"input": "power1", "shunt_ohms": 0.1}},
            [0.15],
            35,
        ),
        (
            "hwmon",
            {
                "sensor": {"address": 0x42},
                "current": {"input": "curr2", "shunt_ohms": 0.01},
                "voltage": "in2",
            },
            [-0.2, 3.3],
            10,
        ),
        ("hwmon", {"sensor": "ina3221", "current": "curr1"}, [np.nan], 10),
        ("hwmon", {"sensor": "power_meter", "power": "power1"}, [9], 1000),
        (
            "iio",
            {
                "sensor": "adc",
                "current": {"input": "voltage0", "shunt_ohms": 2},
                "voltage": "voltage1",
            },
            [0.238, 5],
            20,
        ),
        ("iio", {"sensor": "adc", "power": "power0"}, [0.7505], 20),
    ],
)
def test_numbers_mean_what_the_kernels_abi_says(meter, kind, rail, values, resolution_ms):
    sensor = meter(kind, **rail)
    assert sensor.describe().header.resolution_ns == resolution_ms * 10**6
    with closing(sensor.blocks()) as stream:
        np.testing.assert_allclose(next(stream).values[:, 0], values, rtol=1e-6)


@pytest.mark.parametrize(
    ("kind", "keys", "says"),
    [
        ("hwmon", {"sensor": "ina219", "power": "power1"}, "(?s)No sensor matches.*ina226 at 0x40"),
        ("hwmon", {"sensor": "ina3221", "power": "power1"}, "It has: curr1, curr2, in2"),
        ("iio", {"sensor": "adc", "current": "current0"}, "no scale"),
        ("iio", {"sensor": "adc", "power": {"input": "power0", "shunt_ohms": 1}}, "which shunt"),
        ("iio", {"sensor": "adc", "power": "power0", "setup": ["echo no >&2; false"]}, "1. no"),
    ],
)
def test_what_cannot_be_known_is_not_guessed(meter, kind, keys, says):
    with pytest.raises(LabError, match=says):
        meter(kind, **keys).describe()

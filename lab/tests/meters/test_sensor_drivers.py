# SPDX-License-Identifier: Apache-2.0
"""Debian's own ina2xx-adc and ltc4151 drivers on a virtual board. Only the chips are imitated."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from boardyard_lab.builds import run_tool
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import COMPILERS, provide, quietly
from boardyard_lab.errors import LabError
from boardyard_lab.images.stock_sources import SENSOR_MODULES, fetch_stock_sources
from boardyard_lab.meters.sensors import SensorMeter
from boardyard_lab.meters.settings import parse_meter

PLUG_IN = f"""
set -e
for module in {" ".join(SENSOR_MODULES)}; do insmod $module.ko; done
./bridge
until [ -e /sys/bus/i2c/devices/i2c-0/new_device ]; do sleep 0.1; done
for chip in 'ina226 0x41' 'ina226 0x40' 'ltc4151 0x67'; do
    echo $chip >/sys/bus/i2c/devices/i2c-0/new_device
done
echo 0.05 | tee /sys/bus/i2c/devices/0-0040/iio:device*/in_shunt_resistor
"""


@pytest.fixture(scope="module")
def booted(lab, stock_disk, tmp_path_factory):
    bridge = tmp_path_factory.mktemp("bridge") / "bridge"
    compiler = provide(COMPILERS).program("aarch64-linux-gnu-gcc")
    source = Path(__file__).with_name("i2c_bridge.c")
    run_tool([compiler, "-O2", "-Wall", "-Wextra", "-Werror", "-static", source, "-o", bridge])
    modules = [fetch_stock_sources(quietly) / f"{name}.ko" for name in SENSOR_MODULES]
    with lab.open("one") as (board,):
        board.flash(stock_disk(), Deadline(200))
        with board.boot(stock_disk(), Deadline(200)) as runner:

            def run(command):
                options = {"cwd": "/tmp", "env": {}, "deadline": Deadline(60), "on_event": print}
                assert runner.execute(command, **options) == 0

            for file in (bridge, *modules):
                runner.put(file, f"/tmp/{file.name}", executable=True)
            run(PLUG_IN)
            yield board, runner, run


def meter_of(board, **keys):
    settings = parse_meter({"interval_ms": 50, "gap_ms": 5000, **keys})
    return SensorMeter(settings, "modelled", board.connect)


def test_an_ina226_is_found_by_address_and_follows_the_load_on_the_boards_clock(booted):
    board, runner, run = booted
    chip = {"name": "ina226", "address": 0x40}
    rails = {
        "plain": {"sensor": chip, "power": "power2", "current": "current3", "voltage": "voltage1"},
        # This driver was left to reckon with 10 mΩ, though the shunt is of 20.
        "mended": {"sensor": {"address": 0x41}, "power": {"input": "power2", "shunt_ohms": 0.02}},
        "by_hand": {"sensor": chip, "current": {"input": "voltage0", "shunt_ohms": 0.05}},
    }
    meter = meter_of(board, type="iio", rails=rails, interval_ms=1)
    header = meter.describe().header
    assert "ina226 at 0x40 for plain (driver's shunt 0.05 Ω)" in header.source
    # The driver averages four conversions of two inputs, each of 1.1 ms.
    assert header.resolution_ns == pytest.approx(8.8e6, rel=0.01)

    with closing(meter_of(board, type="iio", rails=rails).blocks()) as stream:
        blocks = [next(stream)]
        before_ns = runner.read_clock().clock_ns
        run("touch /tmp/busy")
        after_ns = runner.read_clock().clock_ns
        while blocks[-1].start_ns - blocks[-1].stamp_error_ns < after_ns:
            blocks.append(next(stream))
    run("rm /tmp/busy")
    idle = np.array([2.4, 0.2, 12, 6, 0.2])
    for block in blocks:
        for time_ns, values in zip(block.times_ns, block.values.T, strict=True):
            if time_ns + block.stamp_error_ns < before_ns:
                np.testing.assert_allclose(values, idle, rtol=1e-6)
    assert blocks[0].start_ns < before_ns
    np.testing.assert_allclose(blocks[-1].values[:, 0], idle * [3, 3, 1, 3, 3], rtol=1e-6)


def test_a_hwmon_sensor_needs_its_update_interval_and_may_be_unplugged(booted):
    board, _, run = booted
    rails = {"board": {"sensor": "ltc4151", "current": "curr1", "voltage": "in1"}}
    with pytest.raises(LabError, match="does not say how often curr1 changes"):
        meter_of(board, type="hwmon", rails=rails).describe()

    stream = meter_of(board, type="hwmon", rails=rails, update_ms=170).blocks()
    assert next(stream).values[:, 0].tolist() == [10, 12]  # over the driver's 1 mΩ
    run("echo 0x67 >/sys/bus/i2c/devices/i2c-0/delete_device")
    with pytest.raises(LabError, match="curr1_input: No such device"):
        list(stream)
    run("! pidof boardyard")


def test_two_chips_of_one_name_are_not_guessed_between(booted):
    meter = meter_of(booted[0], type="iio", rails={"a": {"sensor": "ina226", "power": "power2"}})
    with pytest.raises(LabError, match=r"(?s)2 sensors match.*ina226 at 0x41.*ina226 at 0x40"):
        meter.describe()

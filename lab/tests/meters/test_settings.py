# SPDX-License-Identifier: Apache-2.0
import re
from pathlib import Path

import pytest

from boardyard_lab.inventory import load_inventory
from boardyard_schemas.problems import BadInputError

SIGROK = "type: sigrok|driver: demo|rails:|  a:|"
HWMON = "type: hwmon|rails:|  a:|"
SCPI = "type: scpi|visa: {type: TCPIP, url: 127.0.0.1}|"


def board(tmp_path, meter):
    """The meter's lines, parted by '|', start at line 6."""
    lines = "".join(f"      {line}\n" for line in meter.split("|"))
    path = tmp_path / "boards.yaml"
    path.write_text(f"boards:\n  - name: b\n    kind: virt\n    virtual: {{}}\n    meter:\n{lines}")
    return load_inventory(path).boards[0]


@pytest.mark.parametrize(
    ("meter", "line", "field", "says"),
    [
        ("driver: demo", 5, "", "Use one of: hwmon, iio, scpi, sigrok, virtual"),
        ("type: sigrock", 6, ".type", "Did you mean 'sigrok'?"),
        (SCPI + "intervall_ms: 5", 8, ".intervall_ms", "Did you mean 'interval_ms'?"),
        (SCPI + "total_rail: bord", 8, ".total_rail", "Did you mean 'board'?"),
        (SCPI + "rails: {a: {current: CURR}}", 8, ".rails.a.current", "not a query"),
        (SCPI + "rails: {a: {current: 'MEAS:VOLT?'}}", 8, ".rails.a.current", "Give 'shunt_ohms'"),
        (
            SCPI + "rails: {a: {current: {input: 'CURR?', shunt_ohms: 1}}}",
            8,
            ".rails.a.current",
            "needs no shunt",
        ),
        (SIGROK + "    voltage: A0", 9, ".rails.a", "neither 'power' nor 'current'"),
        (SIGROK + "    power: A0|    supply_v: 5", 9, ".rails.a", "yet it has 'supply_v'"),
        (
            SIGROK + "    current:|      input: A0|      shunt: 1",
            12,
            ".rails.a.current.shunt",
            "'shunt_ohms'?",
        ),
        (
            SIGROK + "    current: {input: A0, shunt_ohms: 0}",
            10,
            ".rails.a.current.shunt_ohms",
            "greater",
        ),
        (SIGROK + "    current: {input: A0, gain: 0}", 10, ".rails.a.current.gain", "erase"),
        (SIGROK + "    power: A0|rate_hz: 2000000", 11, ".rate_hz", "Lower the rate"),
        (SIGROK + "    power: A0|  b: {power: A0}", 11, ".rails.b.power", "counted twice"),
        (HWMON + "    power: power1", 8, ".rails.a.sensor", "required"),
        (HWMON + "    power: power1|    sensor: hwmon2", 10, ".rails.a.sensor", "between boots"),
        (HWMON + "    sensor: x|    power: curr1", 10, ".rails.a.power", "reads current, not"),
        (HWMON + "    sensor: x|    power: temp1", 10, ".rails.a.power", "no hwmon channel"),
    ],
)
def test_a_fault_is_reported_with_its_line_field_and_fix(tmp_path, meter, line, field, says):
    with pytest.raises(BadInputError) as raised:
        board(tmp_path, meter)
    assert f"line {line}, boards[0].meter{field}: " in str(raised.value)
    assert says in str(raised.value)


@pytest.mark.parametrize(
    ("meter", "origin"),
    [
        (SIGROK + "    power: A0", "modelled"),
        (SIGROK.replace("demo", "demo:analog_channels=1") + "    power: A0", "modelled"),
        (SIGROK.replace("demo", "baylibre-acme") + "    power: A0", "measured"),
        (SCPI, "measured"),
        (SCPI + "simulated: true", "modelled"),
        (SCPI.replace("}", ", backend: supply.yaml@sim}"), "modelled"),
        (HWMON + "    sensor: ina226|    power: power1", "modelled"),
    ],
)
def test_a_simulated_source_is_never_measured(tmp_path, meter, origin):
    assert board(tmp_path, meter).power_origin == origin


def test_the_manuals_examples_are_accepted(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/reference/meters.md").read_text()
    examples = re.findall(r"```yaml\nmeter:\n(.*?)```", manual, re.DOTALL)
    types = {board(tmp_path, example.replace("\n", "|")).meter.type for example in examples}
    assert types == {"sigrok", "scpi", "hwmon", "iio"}

# SPDX-License-Identifier: Apache-2.0
"""Devices from CMSIS-SVD files."""

import random
import re
from pathlib import Path

import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.files import MAX_BYTES, read_device
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.devices.svd import parse_svd

SAMPLE = Path(__file__).with_name("timers.svd")
TEXT = SAMPLE.read_text("utf-8")
MODES = {1: "SLOW", 4: "FAST", 5: "FAST", 6: "FAST", 7: "FASTEST"}


def table(block):
    return [
        (r.full_name, r.offset, r.width, r.access)
        for r in read_device(SAMPLE).block(block).registers
    ]


def peripheral(registers):
    return (
        "<device><name>D</name><peripherals><peripheral><name>P</name><baseAddress>0</baseAddress>"
        f"<registers>{registers}</registers></peripheral></peripherals></device>"
    )


def element(tag, name, inside="", base=None, dim=None):
    derived = f' derivedFrom="{base}"' if base else ""
    array = f"[%s]</name><dim>{dim}</dim><dimIncrement>0</dimIncrement>" if dim else "</name>"
    return f"<{tag}{derived}><name>{name}{array}<addressOffset>0</addressOffset>{inside}</{tag}>"


def test_the_title_is_the_start_of_the_description(tmp_path):
    about = "<description>A chip, v1.2,\n  for tests. It is long.</description><size>"
    (path := tmp_path / "a.svd").write_text(SAMPLE.read_text().replace("<size>", about, 1))
    assert read_device(path).title == "A chip, v1.2, for tests"


def test_peripherals_become_blocks():
    device = read_device(SAMPLE)
    assert (device.name, device.title) == ("made_up_1", "Made Up 1")
    assert read_device(SAMPLE, "mine").name == "mine"
    assert [(block.name, block.base, block.size) for block in device.blocks] == [
        ("TIMER1", 0x40001000, 1024),
        ("TIMER0", 0x40000000, 1024),
        ("PORT0", 0x50000000, 24),
        ("PORT1", 0x50000100, 24),
    ]
    assert Device.model_validate_json(device.model_dump_json()) == device


@pytest.mark.parametrize("name", ["Caf\u00e9 (1)", "Cafe\u0301 - 1!"])
def test_a_name_is_made_plain(name):
    assert parse_svd(TEXT.replace("Made Up 1", name), "chip.svd").name == "cafe_1_"


def test_arrays_and_clusters_expand_with_what_they_inherit():
    assert table("TIMER0") == [
        ("TIMER0.CTRL", 0, 4, "rw"),
        ("TIMER0.CTRL_BYTE", 0, 1, "rw"),
        ("TIMER0.SHADOW", 4, 4, "rw"),
        ("TIMER0.FIFO", 8, 4, "rw"),
        ("TIMER0.LOAD0", 0x10, 4, "wo"),
        ("TIMER0.LOAD1", 0x14, 4, "wo"),
        ("TIMER0.CH3.EDGE.UP_AT", 0x118, 8, "rw"),
        ("TIMER0.CH3.EDGE.DOWN_AT", 0x120, 8, "rw"),
        ("TIMER0.CH4.EDGE.UP_AT", 0x158, 8, "rw"),
        ("TIMER0.CH4.EDGE.DOWN_AT", 0x160, 8, "rw"),
    ]
    at = read_device(SAMPLE).block("TIMER0").by_offset
    assert (at[0].name, at[0].description) == ("CTRL", "Counts every µs, up & down")
    assert (at[0].varies, at[8].varies) == (None, "data")
    assert (at[0x118].instance, at[0x158].instance) == (0, 1)


def test_what_is_derived_takes_all_that_it_does_not_give():
    assert table("TIMER1")[2:5] == [
        ("TIMER1.SHADOW", 4, 4, "ro"),
        ("TIMER1.FIFO", 12, 4, "ro"),
        ("TIMER1.LOAD0", 0x10, 4, "wo"),
    ]
    assert table("PORT1") == [
        ("PORT1.PINS", 0, 2, "rw"),
        ("PORT1.PINS_2", 4, 4, "rw"),
        ("PORT1.LAST.UP_AT", 8, 8, "rw"),
        ("PORT1.LAST.DOWN_AT", 16, 8, "rw"),
    ]


@pytest.mark.parametrize(("block", "offset"), [("TIMER0", 0), ("TIMER1", 4), ("PORT0", 4)])
def test_fields_in_every_spelling(block, offset):
    fields = read_device(SAMPLE).block(block).by_offset[offset].fields
    assert [(field.name, field.mask, field.values) for field in fields] == [
        ("IRQ", 0x1, {1: "PENDING/CLEAR"}),
        ("MODE", 0x70, MODES),
        ("NEXT", 0x700, MODES),
        ("PINA", 0x30000, {1: "SLOW"}),
        ("PINB", 0x300000, {1: "SLOW"}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_another_way_reads_the_same(tmp_path, encoding):
    (tmp_path / "upload").write_text(f"\n  {TEXT}\n", encoding, newline="\r\n")
    assert read_device(tmp_path / "upload") == parse_svd(SAMPLE.read_text(), "chip.svd")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0x40001000", "0x4000G000", "<baseAddress> is '0x4000G000'. Give a number"),
        ("0x40001000", "0x" + "f" * 17, "at most 64 bits"),
        ("[6:4]", "6-4", "as in [7:4]"),
        ("3-4", "3-5", "as many indexes as <dim> says, 2"),
        ("<lsb>8</lsb>", "<!-- -->", "This <field> has no <lsb>"),
        ("<msb>10</msb>", "<msb>80</msb>", "NEXT reaches past bit 63"),
        ('"TIMER0.CTRL"', '"TIMER0.CTL"', "there is no such <register>"),
        ("<addressUnitBits>8", "<addressUnitBits>16", "addresses count bytes"),
        ("</fields>", "</feilds>", "not valid XML: mismatched tag"),
        ("<device ", "<html ", "It begins with <html>"),
        ("<device ", '<!DOCTYPE device [<!ENTITY a "b">]><device ', "It declares entities"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    text = TEXT.replace(old, new)
    with pytest.raises(BadInputError, match=re.escape(message)) as refusal:
        parse_svd("\n" + text, "chip.svd")
    line = TEXT.count("\n", 0, TEXT.index(old)) + 2
    assert str(refusal.value).startswith(f"chip.svd, line {line}: ")


FIELDS = element("field", "F", "<bitOffset>0</bitOffset>", dim=64)
VALUES = "<enumeratedValue><name>V</name><value>#xxxxxxxx</value></enumeratedValue>"
NAMED = f"<bitRange>[7:0]</bitRange><enumeratedValues>{VALUES}</enumeratedValues>"
PAST_LIMITS = {
    "no registers": "",
    "a count from 1 to 50,000": element("register", "R", dim=10**9),
    "50,000 registers": element("cluster", "C", element("register", "R", dim=999), dim=999),
    "has more than 50,000": element("cluster", "C0")
    + "".join(
        element("cluster", f"C{n + 1}", element("cluster", "X", base=f"C{n}") * 30)
        for n in range(7)
    ),
    "200,000 fields": element("register", "R", FIELDS, dim=40_000),
    "500,000 named values": element("register", "R", element("field", "F", NAMED), dim=40_000),
    "in a circle": element("register", "A", base="B") + element("register", "B", base="A"),
    "past 16 steps": "".join(element("register", f"R{n}", base=f"R{n + 1}") for n in range(2000)),
    "more than 8 deep": element("cluster", "C", element("cluster", "D", base="P.C")),
    "40 levels": "<cluster>" * 5000,
    "has 128 bits": element("register", "R", "<size>128</size>"),
}


@pytest.mark.parametrize("message", PAST_LIMITS)
def test_what_passes_a_limit_is_refused(message):
    with pytest.raises(BadInputError, match=message):
        parse_svd(peripheral(PAST_LIMITS[message]), "chip.svd")


def test_a_file_that_is_missing_or_too_large_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="Cannot read it"):
        read_device(tmp_path / "chip.svd")
    with (tmp_path / "chip.svd").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="larger than 32 MiB"):
        read_device(tmp_path / "chip.svd")


def garbled(rng):
    strange = ["", "0", "-1", "64", "%s", "[%s]", "#x", "0x" + "f" * 16, "9" * 5000, "é" * 400, "."]
    text = TEXT
    for _ in range(rng.randint(1, 3)):
        pattern = rng.choice([r'(?<=[>"])[^<>"\n]+(?=[<"])', r"<(\w+)>[^<]*</\1>"])
        found = list(re.finditer(pattern, text))
        old, other = rng.choice(found), rng.choice(found)[0]
        new = rng.choice([rng.choice(strange), other, old[0] + other])
        text = text[: old.start()] + new + text[old.end() :]
    return text[: rng.randrange(len(text))] if rng.random() < 0.05 else text


def test_any_garbling_is_read_or_refused():
    rng, lines = random.Random(1), []
    for _ in range(600):
        try:
            device = parse_svd(garbled(rng), "chip.svd")
        except BadInputError as error:
            lines.append(error.problems[0].line)
        else:
            assert Device.model_validate_json(device.model_dump_json()) == device
    assert all(lines)
    assert 100 < len(lines) < 500

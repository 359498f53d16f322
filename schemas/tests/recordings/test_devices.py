# SPDX-License-Identifier: Apache-2.0
"""The built-in register maps, and maps that users write in YAML."""

import random
import re
from pathlib import Path

import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.devices.files import read_device
from boardyard_schemas.recordings.devices.model import Device

MANUAL = Path(__file__).parents[3] / "docs/formats/register-maps.md"
EXAMPLE = re.search(r"```yaml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]


def register(device, offset, block=0):
    return Catalog().require(device).blocks[block].by_offset[offset]


def decoded(register, value):
    numbers = ((field, (value & field.mask) >> field.low) for field in register.fields)
    return {field.name: field.values.get(number, number) for field, number in numbers if number}


def varying_bits(register):
    return 2**32 - 1 if register.varies else sum(f.mask for f in register.fields if f.varies)


@pytest.fixture
def read(tmp_path):
    def read(text, name=None, encoding="utf-8"):
        (tmp_path / "map").write_text(text, encoding)
        return read_device(tmp_path / "map", name)

    return read


@pytest.mark.parametrize("name", Catalog().names())
def test_a_built_in_map_has_no_overlaps_and_survives_json(name):
    device = Catalog().require(name)
    registers = [each for block in device.blocks for each in block.registers]
    assert device.name == name
    assert len({each.full_name for each in registers}) == len(registers)
    assert sum(len(block.by_offset) for block in device.blocks) == len(registers)
    for each in registers + (device.descriptor.words if device.descriptor else []):
        assert each.offset % each.width == 0
        assert each.description
        masks = [field.mask for field in each.fields]
        assert sum(masks).bit_count() == sum(mask.bit_count() for mask in masks), each.name
    assert Device.model_validate_json(device.model_dump_json()) == device


@pytest.mark.parametrize(
    ("device", "offset", "name", "value", "fields"),
    [
        ("mali-jm", 0x0000, "GPU_ID", 0x60A00002, {"STATUS": 2, "PRODUCT": "G71"}),
        ("mali-jm", 0x00FC, "JS15_FEATURES", 0, {}),
        ("mali-jm", 0x18E0, "JOB_SLOT1.JS_COMMAND_NEXT", 1, {"COMMAND": "START"}),
        ("mali-jm", 0x2458, "MMU_AS1.AS_COMMAND", 5, {"COMMAND": "FLUSH_MEM"}),
        ("mali-jm", 0x240C, "MMU_AS0.AS_MEMATTR_HI", 0x4C8D, {"ATTR4": 0x8D, "ATTR5": 0x4C}),
        ("v3d", 0x1000, "MMUC_CONTROL", 3, {"ENABLE": 1, "FLUSH": 1}),
        (
            *("bcm2835-sdhost", 0x00, "SDCMD", 0x8052),
            {"CMD": "READ_MULTIPLE_BLOCK", "READ_CMD": 1, "NEW_FLAG": 1},
        ),
        (
            *("bcm2835-sdhost", 0x34, "SDEDM", 0x10834),
            {"FSM": "READWAIT", "FIFO_LEVEL": 3, "WRITE_THRESHOLD": 4, "READ_THRESHOLD": 4},
        ),
        ("bcm2835-dma", 0x208, "DMA2.TI", 0xD0400, {"SRC_DREQ": 1, "PERMAP": "SDHOST"}),
        (
            "bcm2835-usb",
            0x520,
            "HC1.HCCHAR",
            0x88200,
            {"MPS": 512, "EPDIR": "IN", "EPTYPE": "BULK"},
        ),
    ],
)
def test_values_decode_as_the_drivers_mean_them(device, offset, name, value, fields):
    assert register(device, offset).full_name == name
    assert decoded(register(device, offset), value) == fields


@pytest.mark.parametrize(
    ("device", "offset", "bits"),
    [
        ("mali-jm", 0x18C0, 0xFFFFF000),
        ("mali-jm", 0x18C4, 0xFFFFFFFF),
        ("mali-jm", 0x2410, 0xFFFFF000),
        ("mali-jm", 0x18F0, 0xFFFFFFFF),
        ("mali-jm", 0x18D8, 0),
        ("bcm2835-sdhost", 0x00, 0),
        ("bcm2835-sdhost", 0x04, 0),
        ("bcm2835-sdhost", 0x34, 0x1F0),
        ("bcm2835-sdhost", 0x40, 0xFFFFFFFF),
        ("bcm2835-sdhost", 0x50, 0),
        ("bcm2835-dma", 0x004, 0xFFFFFFE0),
        ("bcm2835-usb", 0x408, 0xFFFFFFFF),
        ("bcm2835-usb", 0x510, 0),
    ],
)
def test_only_bits_that_differ_between_correct_runs_are_marked(device, offset, bits):
    assert varying_bits(register(device, offset)) == bits


def test_a_catalog_adds_a_users_devices(read):
    catalog = Catalog([read(EXAMPLE)])
    assert catalog.require("crypto") in catalog.all()
    assert (catalog.is_built_in("crypto"), catalog.is_built_in("v3d")) == (False, True)
    assert Catalog().get("crypto") is catalog.get("../maps/v3d") is None
    with pytest.raises(BadInputError, match="Did you mean 'mali-jm'"):
        catalog.require("mali")


def test_the_manuals_example_expands(read):
    (block,) = read(EXAMPLE).blocks
    assert [(each.full_name, each.offset, each.instance) for each in block.registers] == [
        *(("STATUS", 0, 0), ("ACK", 4, 0), ("CYCLES", 8, 0), ("KEY0", 0x10, 0), ("KEY1", 0x14, 0)),
        *(("QUEUE0.SOURCE_LO", 0x100, 0), ("QUEUE0.SOURCE_HI", 0x104, 0), ("QUEUE0.GO", 0x108, 0)),
        *(("QUEUE1.SOURCE_LO", 0x140, 1), ("QUEUE1.SOURCE_HI", 0x144, 1), ("QUEUE1.GO", 0x148, 1)),
    ]
    assert [varying_bits(block.by_offset[at]) for at in (0x140, 0x144)] == [0xFFFFF000, 2**32 - 1]
    assert decoded(block.by_offset[0x148], 0x21) == {"START": 1, "MODE": "CBC"}
    assert read("\ufeff" + EXAMPLE.replace("\n", "\r\n"), encoding="utf-16-le") == read(EXAMPLE)
    assert read(EXAMPLE, "other").name == "other"


@pytest.mark.parametrize(
    ("old", "new", "place", "message"),
    [
        ("name: GO", "name: GOO", "kind: job", "no register GOO. Did you mean 'GO'"),
        ("name: ACK", "name: ACKS", "ACKS", "no register ACKS"),
        ("value: 1}", "value: 2}", "value: 2}", "No access can match"),
        ("bits: 5:4", "bits: 4:5", "4:5", "Write one as 4, or several as 7:4"),
        ("bits: 5:4", "bits: 32:4", "GO:", "MODE does not fit the 32 bits of GO"),
        ("2: CBC", "4: CBC", "4: CBC", "0x4 does not fit the 2-bit field MODE"),
        ("2: CBC", "two: CBC", "two: CBC", "not a number"),
        ("2: CBC", '2: "\\e[2J"', "[2J", "control character"),
        ("size: 0x1000", "size: 0x148", "engine:", "QUEUE1.GO, at 0x148, does not fit"),
        ("KEY{n}", "KEY", "KEY:", "Put {n} in the name"),
        ("CYCLES:", "KEY1:", "engine:", "2 registers are named KEY1"),
        ("CYCLES:", "MY CYCLES:", "MY CYCLES", "Use letters, digits"),
        ("varies: volatile", "varys: volatile", "varys", "Did you mean 'varies'"),
        ("count: 2\n", "count: 50000\n", "QUEUE{n}", "more than 50,000 registers"),
        ("settings:", "descriptor_at:", "name: crypto", "Add the descriptor's layout"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, old, new, place, message):
    text = EXAMPLE.replace(old, new)
    with pytest.raises(BadInputError, match=re.escape(message)) as refusal:
        read(text)
    assert place in text.splitlines()[refusal.value.problems[0].line - 1]


def test_an_activity_keeps_to_one_block(read):
    text = EXAMPLE.replace("blocks:", "blocks:\n  other: {size: 4, registers: {FAR: 0}}")
    with pytest.raises(BadInputError, match="different blocks"):
        read(text.replace("name: GO", "name: FAR"))


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("size: 4, next: LINK", "does not fit in 0x4 bytes"),
        ("size: 8, next: NEXT", "no word NEXT"),
        ("size: 8, next: LINK, checked: [TYPE]", "no field with named values called TYPE"),
    ],
)
def test_a_descriptor_names_its_own_words(read, rest, message):
    with pytest.raises(BadInputError, match=message):
        read(f"{EXAMPLE}descriptor: {{alignment: 8, words: {{LINK: 4}}, {rest}}}")


def test_any_garbling_is_read_or_refused(read):
    rng, lines = random.Random(1), []
    words = list(re.finditer(r"[\w{}]+", EXAMPLE))
    strange = ["-1", "0", "true", "null", "[]", "{}", "1.5", "0x" + "f" * 16, "9" * 30, "''", "²"]
    for _ in range(150):
        word = rng.choice(words)
        new = rng.choice([*strange, rng.choice(words)[0]])
        try:
            read(EXAMPLE[: word.start()] + new + EXAMPLE[word.end() :])
        except BadInputError as error:
            lines.append(error.problems[0].line)
    assert all(lines)
    assert 75 < len(lines) < 150

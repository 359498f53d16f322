# SPDX-License-Identifier: Apache-2.0
"""Whatever a file holds, it is imported or refused: nothing else may come out."""

import gzip
import io
import json
import os
import random
import struct
import zipfile
from contextlib import suppress

import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Trace
from boardyard_schemas.traces.exporting import export
from boardyard_schemas.traces.importing.importer import preview_import
from boardyard_schemas.traces.importing.models import ImportOptions

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PIECES = [
    *(b",", b";", b"\t", b" ", b"\n", b"\r", b'"', b"'", b"\0", b"\xff", b"-", b".", b":", b"#"),
    *(b"0", b"9" * 30, b"1e308", b"e-400", b"nan", b"inf", b"mA", b"(s)", b"total", b"D0-D99"),
    *(b"2024-02-30", b"99:99", b"31.12.99 23:59:60", b"\xef\xbb\xbf", b"\xd9\xa3", b"[", b"{"),
]
OPTIONS = [
    *([{}] * 4),
    {"rate_hz": 1e-5, "voltage_v": 3},
    {"rate_hz": 1e9, "skip_bad_lines": True},
    {"time_unit": "d", "decimal_mark": ",", "max_step_s": 1e-9},
    {"columns": [{"column": 1, "role": "time"}, {"column": 2, "role": "time", "unit": "ns"}]},
    {"columns": [{"column": 1, "role": "power", "unit": "kW"}, {"column": 2, "role": "digital"}]},
]
TABLE = "t (ms),cpu (mA),cpu (V),total_W,D0-D1\n" + "".join(f"{n},1.5,5,9,01\n" for n in range(9))


def rows(template):
    return "".join(template.format(n) for n in range(6))


def otii():
    stored = {"data_files": "a", "nbr_of_samples": 4, "recording-id": 1, "sampling-interval": 250}
    channel = {"name": "Main", "unit": "A", "sample-storages": [stored]}
    storage = {"data-source-storages": [channel], "recordings": [{"id": 1, "name": "one"}]}
    return json.dumps({"project": {"data-storage": storage}})


def zipped(description):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("_otii.json", description)
        archive.writestr("a", struct.pack(">I4d", 1, 1, 2, 3, 4))
    return content.getvalue()


SEEDS = {
    "table": TABLE,
    "dates": "Date;Time;Frac;Reading;Unit\n" + rows("01.02.2024;10:00:0{};0,5;1.000,5;mW\n"),
    "clocks": "utc,uptime_ms,P\n" + rows("2024-01-01T10:00:0{0}Z,b'{0}000',1 W\n"),
    "preamble": "Sample interval: 0.5\nSample,Curr avg 1,Volt avg 1\n" + rows("{},1,2\n"),
    "tegrastats": rows("10-01-2025 20:05:0{} RAM 2/6MB VDD_IN 5mW/5mW VDD_SOC 1/1\n"),
    "labelled": rows("10:00:0{}.000 -> I: 1.5 mA, U=3V\n"),
    "spaces": "# time (s)  power (W)\n" + rows("{}  1.5\n"),
    "utf-16": TABLE.encode("utf-16"),
    "gzip": gzip.compress(TABLE.encode(), mtime=0),
    "lpm01a": b"\xf1" + struct.pack("<9f", 1000, *range(8)),
    "zip": zipped(otii()),
}


def mutations(content, seed, rounds=ROUNDS):
    seeded = random.Random(seed)
    for _ in range(rounds):
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(seeded.randint(1, 4)):
            at, piece = seeded.randrange(len(data) + 1), seeded.choice(PIECES)
            match seeded.randrange(6):
                case 0:
                    data[at:at] = piece
                case 1:
                    del data[at : at + seeded.choice([1, 3, 20, 10**6])]
                case 2:
                    data = data.replace(data[at : at + seeded.randint(1, 3)] or b"?", piece)
                case 3:
                    data[at : at + len(piece)] = piece
                case _:
                    data[at : at + 1] = seeded.randbytes(1)
        yield bytes(data), seeded.choice(OPTIONS)


@pytest.fixture
def survive(imported, save):
    def survive(content, options, marks=None):
        with suppress(BadInputError):
            imported(content, marks=marks, **options)
        preview = preview_import(
            save(content), ImportOptions(**options), marks=marks and save(marks)
        )
        assert preview.problems or preview.rails
        preview.model_dump_json()

    return survive


@pytest.mark.parametrize("kind", SEEDS)
def test_files(imported, survive, kind):
    assert imported(SEEDS[kind]).samples
    for content, options in mutations(SEEDS[kind], kind):
        survive(content, options)


def test_otii_descriptions(survive):
    for description, options in mutations(otii(), "otii"):
        survive(zipped(description), options)


@pytest.mark.parametrize(
    "marks", ["[0, 0.001, 0.005]", "name,start (ms),end,ops\na,1,5,2\nb,2,6,\n"]
)
def test_marks(imported, survive, marks):
    assert imported(TABLE, marks=marks).phases
    for content, _ in mutations(marks, marks):
        survive(TABLE, {}, content or None)


@pytest.mark.parametrize(("kind", "share"), [("trace", 1), ("parquet", 1), ("jls", 0.05)])
def test_binary_formats(imported, survive, kind, share):
    path = imported(TABLE).path
    with Trace.open(path) as trace:
        whole = path.read_bytes() if kind == "trace" else b"".join(export(trace, kind))
    for content, _ in mutations(whole, kind, int(ROUNDS * share)):
        survive(content, {})

# SPDX-License-Identifier: Apache-2.0
"""The Python reader against the vectors that the C reader shares, and against that reader."""

import ctypes
import random
import struct
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import CHECKS, COMPILERS, provide
from boardyard_schemas.recordings import expressions, layout
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.recordings.signing import check_signature

READER = Path(__file__).parents[3] / "firmware/platform/recording"
VECTORS = READER / "tests/vectors"
SOURCES = sorted(READER.glob("core/*.c"))
WITHOUT_LIBRARIES = [path for path in SOURCES if path.stem not in ("dump", "signature")]
FILES = ("sound.txt", "faults.txt", "checksums.txt")
C_FAULTS = (
    *(None, "magic", "truncated", "version", "limit", "trailer"),
    *("string", "unknown", "reference", "expression", "range", "order"),
)
# What a section's record is called, and which of its fields are text.
LISTED = {
    "properties": ("property", "key", "value"),
    "banks": ("bank", "block", "device"),
    "sources": ("source", "function", "caller", "file"),
    "variables": ("variable", "name"),
    "buffers": ("buffer", "name"),
    "constraints": ("constraint",),
    "events": ("event",),
    "spans": ("span", "label"),
}


@dataclass
class Vector:
    name: str
    data: bytearray
    trusted: list = field(default_factory=list)
    expected: list = field(default_factory=list)


def read_vectors(file):
    vectors = []
    for line in (VECTORS / file).read_text("utf-8").splitlines():
        word, _, rest = line.partition(" ")
        number, _, text = rest.partition(" ")
        if word == "vector":
            vectors.append(Vector(text, bytearray(int(number))))
        elif word == "at":
            row = bytes.fromhex(text)
            vectors[-1].data[int(number) : int(number) + len(row)] = row
        elif word == "trust":
            vectors[-1].trusted.append(rest)
        elif word == "expect":
            vectors[-1].expected.append(rest)
    return vectors


def describe_records(recording):
    for section, (called, *texts) in LISTED.items():
        for record in recording.sections[section]:
            names = [name for name in record.dtype.names if "pad" not in name]
            fields = (f"'{recording.text(record[n])}'" if n in texts else record[n] for n in names)
            yield " ".join([called, *map(str, fields)])


def describe_expressions(recording):
    operators = [expressions.END, *recording.sections["terms"]["operator"].tolist()][:-1]
    values = {
        ref: expressions.evaluate(recording.expression(ref), recording.recorded_values)
        for ref, before in enumerate(operators, 1)
        if before == expressions.END
    }
    for ref, value in values.items():
        yield f"expression {ref} {'fails' if value is None else value}"
    for index, event in enumerate(recording.events):
        resolved = [
            values[int(event[name])] if event["flags"] & flag else int(event[name])
            for name, flag in layout.EXPRESSION_FLAGS.items()
        ]
        if event["flags"] & sum(layout.EXPRESSION_FLAGS.values()):
            text = "fails" if None in resolved else " ".join(map(str, resolved))
            yield f"resolved {index} {text}"


def describe(vector):
    try:
        recording = Recording(bytes(vector.data))
    except DamageError as error:
        yield f"fault {error.fault} {error.offset}"
        return
    if name := recording.value_of("name"):
        yield f"named '{name}'"
    yield from describe_records(recording)
    yield from describe_expressions(recording)
    for ref in range(1, len(recording.sections["dumps"]) + 1):
        try:
            yield f"dump {ref} {recording.dump(ref).hex()}"
        except DamageError:
            yield f"dump {ref} fails"
    yield f"signature {check_signature(recording, vector.trusted).state}"


@pytest.mark.parametrize(
    "vector", [each for file in FILES for each in read_vectors(file)], ids=lambda each: each.name
)
def test_the_reader_finds_what_the_vector_expects(vector):
    assert list(describe(vector)) == vector.expected


def test_the_vectors_are_as_their_lists_say(tmp_path):
    run_tool([sys.executable, "-B", VECTORS / "write.py", tmp_path])
    for file in FILES:
        assert (tmp_path / file).read_bytes() == (VECTORS / file).read_bytes()


def test_the_c_reader_is_small_and_needs_no_c_library(tmp_path):
    def run(tool, *arguments):
        program = provide(COMPILERS).program(f"aarch64-linux-gnu-{tool}")
        return run_tool([program, *arguments], cwd=tmp_path)

    def undefined(sources):
        options = "-std=c11 -Os -Wall -Wextra -Wpedantic -Werror -ffreestanding -nostdlib"
        options += " -mstrict-align -mgeneral-regs-only"
        options += " -fno-asynchronous-unwind-tables -fno-unwind-tables"
        headers = provide(CHECKS).file("usr/include")
        run("gcc", *options.split(), "-idirafter", headers, "-r", *sources, "-o", "reader.o")
        names = run("nm", "--undefined-only", "--just-symbols", "reader.o").split()
        return set(names) - {"memcpy", "memset", "memcmp"}

    assert undefined(WITHOUT_LIBRARIES) == set()
    assert undefined(SOURCES) == {
        "LZ4_decompress_safe",
        "crypto_hash_sha512",
        "crypto_sign_ed25519_verify_detached",
    }
    text, data, bss = map(int, run("size", "reader.o").splitlines()[1].split()[:3])
    assert text <= 4608
    assert data == bss == 0


@pytest.fixture
def open_in_c(tmp_path):
    gcc = provide(COMPILERS).program("gcc")
    run_tool([gcc, "-O1", "-shared", "-fPIC", *WITHOUT_LIBRARIES, "-o", tmp_path / "reader.so"])
    library = ctypes.CDLL(str(tmp_path / "reader.so"))

    def open_in_c(data):
        recording, offset = (ctypes.c_uint64 * 64)(), ctypes.c_size_t()
        size = ctypes.c_size_t(len(data))
        fault = library.recording_open(recording, data, size, ctypes.byref(offset))
        return C_FAULTS[fault], offset.value if fault else None

    return open_in_c


def open_in_python(data):
    try:
        Recording(data)
    except DamageError as error:
        return error.fault, error.offset
    return None, None


def extents(data):
    """Each section's entry in the header, its start, its count and its record."""
    start = layout.HEADER_BYTES
    for position, section in enumerate(layout.SECTIONS.values()):
        entry = layout.PREAMBLE.size + position * layout.ENTRY.size
        count = int.from_bytes(data[entry : entry + 4], "little")
        yield entry, start, count, section.record
        start += layout.padded(count * section.record.itemsize)


def mutate(data, rng):
    """Mostly sets a field to a value near an edge, or puts one record in another's place."""
    _, start, count, record = rng.choice([each for each in extents(data) if each[2]])
    at, other = (start + rng.randrange(count) * record.itemsize for _ in range(2))
    if record.names and rng.random() < 0.8:
        kind, within = record.fields[rng.choice(record.names)]
        at, size = at + within, kind.itemsize
        old = int.from_bytes(data[at : at + size], "little")
        new = rng.choice(
            [old + 1, old - 1, rng.randrange(24), 0, old ^ 1 << rng.randrange(8 * size)]
        )
        data[at : at + size] = (new % 256**size).to_bytes(size, "little")
    else:
        data[at : at + record.itemsize] = data[other : other + record.itemsize]


def damaged(original, rng):
    data = bytearray(original)
    for _ in range(rng.randint(1, 3)):
        mutate(data, rng)
    if rng.random() < 0.2:
        data[rng.randrange(layout.HEADER_BYTES)] = rng.choice([0, 1, 2, 255])
    for entry, start, count, record in extents(data):
        section = data[start : start + layout.padded(count * record.itemsize)]
        struct.pack_into("<I", data, entry + 4, zlib.crc32(section))
    struct.pack_into("<I", data, 12, zlib.crc32(data[16 : layout.HEADER_BYTES]))
    return bytes(data)


def compare_readers(open_in_c, rounds, seed):
    rng = random.Random(seed)
    sound = [each.data for each in read_vectors("sound.txt")]
    faulty = [
        each.data
        for each in read_vectors("faults.txt")
        if each.expected[0].split()[1] in C_FAULTS[7:]
    ]
    seen = Counter()
    for _ in range(rounds):
        data = damaged(rng.choice(rng.choice([sound[:1], sound[:1], sound, faulty])), rng)
        found = open_in_c(data)
        assert open_in_python(data) == found, data.hex()
        seen[found[0]] += 1
    return seen


def test_both_readers_refuse_damage_alike(open_in_c):
    assert set(compare_readers(open_in_c, 5000, seed=1)) == set(C_FAULTS)

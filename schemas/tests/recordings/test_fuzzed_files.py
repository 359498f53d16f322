# SPDX-License-Identifier: Apache-2.0
"""A garbled file is refused in words, or else it opens and answers every question.

RECORDING_FUZZ_RUNS sets how many of each kind are tried.
"""

import os
import random
import re
import shutil
import zlib

import pytest
from e2e.harness import recordings

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.comparing.comparison import Comparison
from boardyard_schemas.recordings.comparing.models import DiffOptions
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.models import EventFilter

RUNS = int(os.environ.get("RECORDING_FUZZ_RUNS", "80"))
_TOKENS = [
    *(b"", b"0", b"-1", b"0x", b"9" * 20, b"f" * 16, b"0x" + b"f" * 16, b"ffffffff", b"1", b"8"),
    *(
        b"\0",
        b"\xff\xfe",
        b": ",
        b",",
        b" val=",
        b"\r",
        b"\n",
        "\N{ARABIC-INDIC DIGIT THREE}".encode(),
    ),
]
_WORDS = [0, 1, 2, 3, 8, 12, 0xFF, 2**31, 2**32 - 1, 2**63, 2**64 - 4096, 2**64 - 1]


def garble_text(rng, data):
    for _ in range(rng.choice([1, 1, 1, 4])):
        start, stop = rng.choice([match.span() for match in re.finditer(rb"\w+|\W|$", data)])
        lines = data.splitlines(keepends=True) or [b""]
        one, other = rng.randrange(len(lines)), rng.randrange(len(lines))
        lines[one] = rng.choice([b"", lines[other]])
        spliced = data[:start] + rng.choice(_TOKENS) + data[stop:]
        data = rng.choice([spliced, spliced, spliced, b"".join(lines), data[:start]])
    return data


def garble_bytes(rng, data, first=0):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3])):
        size = rng.choice([1, 1, 4, 8])
        at = rng.randrange(first, min(len(data) - size, first + rng.choice([64, 4000, 10**9])))
        at -= at % size * rng.choice([0, 1, 1])
        data[at : at + size] = (rng.choice(_WORDS) % 256**size).to_bytes(size, "little")
    return bytes(data)


def with_checksums_mended(data):
    data, start = bytearray(data), layout.HEADER_BYTES
    for number, section in enumerate(layout.SECTIONS.values()):
        count, _ = layout.ENTRY.unpack_from(data, 16 + 8 * number)
        stop = start + layout.padded(count * section.record.itemsize)
        layout.ENTRY.pack_into(data, 16 + 8 * number, count, zlib.crc32(data[start:stop]))
        start = stop
    data[12:16] = zlib.crc32(data[16 : layout.HEADER_BYTES]).to_bytes(4, "little")
    return bytes(data)


def opens(inspect, source, original, *devices):
    try:
        inspector = inspect(source, *devices)
    except BadInputError as error:
        # The importer never writes what the reader refuses.
        is_ours = isinstance(source, bytes) and source.startswith(b"BYREC")
        assert is_ours or not isinstance(error, DamageError) or "/gr_" in error.source  # noqa: PT017
        return False
    answers = [inspector.summary(), inspector.verdict(), inspector.timeline(pixels=50)]
    answers += [inspector.statistics(), inspector.address_space(), inspector.template()]
    answers += [inspector.events(EventFilter(q="-0x1 -CMD=23")), inspector.search("s")]
    answers += map(inspector.event, range(inspector.summary().events))
    if inspector.verdict().sound:
        answers += map(inspector.job, range(len(inspector.recording.spans)))
        answers += [inspector.memory(int(r.address, 16), 64) for r in answers[4].regions]
        answers.append(Comparison(original, inspector).diff())
        assert Comparison(inspector, inspector, DiffOptions(exact=True)).diff().same
    assert all(answer.model_dump_json() for answer in answers)
    return True


@pytest.mark.parametrize("name", ["mmc_log", "rwmmio_log", "mmiotrace_log", "v3d_log"])
def test_logs(tmp_path, inspect, name):
    rng, path = random.Random(name), getattr(recordings, name)(tmp_path / name, 1)
    original, data = inspect(path), path.read_bytes()
    devices = [(), ("bcm2835-sdhost",), ("v3d",)]
    opened = [
        opens(inspect, garble_text(rng, data), original, *rng.choice(devices)) for _ in range(RUNS)
    ]
    assert set(opened) == {True, False}


def test_mali_folders(tmp_path, inspect):
    rng, folder = random.Random(1), recordings.mali_folder(tmp_path / "mali", jobs=2)
    original, opened = inspect(folder), set()
    for _ in range(RUNS):
        path = rng.choice(sorted(folder.iterdir()))
        data = path.read_bytes()
        path.write_bytes((garble_text if "history" in path.name else garble_bytes)(rng, data))
        opened.add(opens(inspect, folder, original))
        path.write_bytes(data)
    assert opened == {True, False}


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar"])
def test_archives(tmp_path, inspect, packing):
    rng, folder = random.Random(packing), recordings.mali_folder(tmp_path / "mali", jobs=1)
    data = (tmp_path / shutil.make_archive(str(tmp_path / "all"), packing, folder)).read_bytes()
    original = inspect(folder)
    assert False in {opens(inspect, garble_bytes(rng, data), original) for _ in range(RUNS // 4)}


@pytest.mark.parametrize("name", ["template", "mali_folder"])
def test_our_own_files(tmp_path, inspect, name):
    rng, original = random.Random(name), inspect(getattr(recordings, name)(tmp_path / name))
    data = bytes(original.recording.data)
    firsts = [rng.randrange(layout.HEADER_BYTES, len(data) - 72) for _ in range(RUNS)]
    files = (with_checksums_mended(garble_bytes(rng, data, first)) for first in firsts)
    assert {opens(inspect, file, original) for file in files} == {True, False}

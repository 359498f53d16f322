# SPDX-License-Identifier: Apache-2.0
import codecs
import hashlib
import io
import json
import random
import struct
import zipfile
from contextlib import suppress

import pytest
from backend.tests.publishing.reports import (
    bundled,
    by_name,
    dataset,
    every_kind,
    report,
    timings,
    unzipped,
)

from boardyard_backend.publishing import bundle_archives
from boardyard_backend.publishing.anonymity import anonymized
from boardyard_backend.publishing.bundle_reading import read_bundle
from boardyard_backend.publishing.files import render
from boardyard_schemas.problems import BadInputError

SMALL = report(by_name("t", dataset(timings({"a": [1, 2], "b": [3]}).runs, [(1, "loose")])))
DATA = "data/t/frozen.json"


@pytest.fixture(scope="module")
def files():
    return unzipped(bundled(SMALL))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "bundle.zip").write_bytes(content)
        return read_bundle(tmp_path / "bundle.zip")

    return read


def zipped(files, method=zipfile.ZIP_STORED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def signed(files):
    """Only what a lab reads, with checksums that agree."""
    kept = {
        name: data for name, data in files.items() if name.endswith(("bundle.json", "frozen.json"))
    }
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in kept.items())
    return kept | {"SHA256SUMS": sums}


def edited(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new, 1)}


def without(files, name):
    return {other: data for other, data in files.items() if other != name}


def test_a_report_comes_back_as_it_went(read, whole_bundle):
    assert read(whole_bundle) == every_kind()
    assert read(bundled(report())) == report()
    assert read(bundled(SMALL, anonymous=True)) == anonymized(SMALL)
    assert bundled(read(bundled(SMALL))) == bundled(SMALL)


@pytest.mark.parametrize("author", ["", "somebody, " * 100, "a\0b\n"])
def test_any_author_can_export_and_is_read_as_one_short_line(read, author):
    found = read(bundled(report().model_copy(update={"author": author}))).author
    assert found.isprintable()
    assert found[:1] == author[:1]
    assert len(found) <= 200


def within(folder, files):
    return {folder + name: data for name, data in files.items()}


AS_PEOPLE_ZIP_IT = {
    "top folder": lambda f: {"my paper/": b""} | within("my paper/résultats/", f),
    "macOS": lambda f: within("r/", f) | within("__MACOSX/r/._", f) | {"r/.DS_Store": b"x"},
    "redrawn": lambda f: f | within("redrawn/", f) | {"code/__pycache__/x.pyc": b"x"},
    "backslashes": lambda f: {n.replace("/", "\\"): data for n, data in within("r/", f).items()},
    "CRLF": lambda f: {
        n: d if n.endswith(("parquet", "csv")) else d.replace(b"\n", b"\r\n") for n, d in f.items()
    },
    "LF": lambda f: {n: d.replace(b"\r", b"") if n.endswith("csv") else d for n, d in f.items()},
    "BOM": lambda f: f | {n: codecs.BOM_UTF8 + f[n] for n in ("bundle.json", "SHA256SUMS")},
}


@pytest.mark.parametrize("way", AS_PEOPLE_ZIP_IT)
def test_it_may_have_been_zipped_again(read, files, way):
    assert read(zipped(AS_PEOPLE_ZIP_IT[way](files))) == SMALL


FAULTS = {
    "has no bundle.json": lambda f: without(f, "bundle.json"),
    "Import inner.zip from within it": lambda f: {"inner.zip": zipped(f)},
    "holds several bundles": lambda f: within("a/", f) | within("b/", f),
    "has no SHA256SUMS": lambda f: without(f, "SHA256SUMS"),
    "has no tables/t.tex": lambda f: without(f, "tables/t.tex"),
    f"no checksum for {DATA}": lambda f: f | signed(without(f, DATA)),
    "SHA256SUMS, line 1: This is no checksum": lambda f: f | {"SHA256SUMS": b"hello"},
    f"{DATA}: This has changed": lambda f: edited(f, DATA, b"[2.0,", b"[2.5,"),
    "redraw.py: This has changed": lambda f: edited(f, "redraw.py", b"import", b"exit()#"),
    "version 2, .* Upgrade": lambda f: edited(f, "bundle.json", b'"version": 1', b'"version": 2'),
    "not a Boardyard bundle": lambda f: f | {"bundle.json": b"[]"},
    "bundle.json: This is not JSON": lambda f: f | {"bundle.json": b"[" * 100_000},
    r"items\[0\].name: .*usable": lambda f: edited(f, "bundle.json", b'"t"', b'"../t"'),
    "Run 1 is there twice": lambda f: signed(edited(f, DATA, b'"id":2,', b'"id":1,')),
    "not the id of a boot": lambda f: signed(edited(f, DATA, b'"boot":null', b'"boot":-2')),
    r"runs\[1\].metrics.time": lambda f: signed(edited(f, DATA, b"[2.0,", b"[1e999,")),
    r"runs\[0\].factors": lambda f: signed(edited(f, DATA, b'"repeat":1', b'"repeat":1e999')),
    "Item 't', .* no factor": lambda f: signed(
        edited(f, "bundle.json", b'"rows": [', b'"rows": ["nmae",')
    ),
}


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_fault_is_named(read, files, complaint):
    with pytest.raises(BadInputError, match=complaint):
        read(zipped(FAULTS[complaint](files)))


def test_what_is_no_usable_zip_is_refused(read, files):
    for content in (b"", b"%PDF-1.4", zipped(files)[:5000]):
        with pytest.raises(BadInputError, match="not a zip file, or it is cut short"):
            read(content)
    with pytest.raises(BadInputError, match="not compressed with Deflate"):
        read(zipped(signed(files), zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("name", "size", "complaint"),
    [
        ("README.md", 3 << 30, "Its content is .* the limit is 2,048 MiB"),
        (DATA, 300 << 20, "data of its runs is .* the limit is 256 MiB"),
        ("bundle.json", 17 << 20, "the limit is 16 MiB"),
        (DATA, 10, "damaged"),
    ],
)
def test_sizes_are_judged_as_declared_and_held_to_that(read, files, name, size, complaint):
    content = bytearray(zipped({name: files[name]} | files, zipfile.ZIP_DEFLATED))
    [directory] = struct.unpack("<I", content[-6:-2])
    struct.pack_into("<I", content, directory + 24, size)
    with pytest.raises(BadInputError, match=complaint):
        read(content)


def test_too_large_a_file_or_too_many_are_refused(read, files, tmp_path):
    with (tmp_path / "sparse.zip").open("wb") as file:
        file.truncate(bundle_archives.MAX_ZIP_BYTES + 1)
    with pytest.raises(BadInputError, match="the limit is 1,024 MiB"):
        read_bundle(tmp_path / "sparse.zip")
    with pytest.raises(BadInputError, match="over 20,000 files"):
        read(zipped(files | dict.fromkeys(map(str, range(20_000)), b"")))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_damaged_bytes_are_refused_or_do_no_harm(read, files, method):
    whole, seeded, refused = zipped(signed(files), method), random.Random(method), 0
    for _ in range(600):
        content = bytearray(whole)
        for _ in range(seeded.randint(1, 3)):
            # The directory at the end is what steers the reader.
            place = -seeded.randint(1, seeded.choice([220, len(content)]))
            content[place] = seeded.choice([0, 1, 255, seeded.randrange(256)])
        try:
            assert read(content) == SMALL
        except BadInputError:
            refused += 1
    assert refused > 300


ODD = [None, True, 0, -1, 2**70, 1e308, "", "x" * 600, "\0", "emulated", [], [[]], {}, {"": None}]


def mutate(node, seeded):
    key = seeded.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and node[key] and seeded.random() < 0.85:
        mutate(node[key], seeded)
    elif seeded.random() < 0.25:
        del node[key]
    else:
        node[key] = seeded.choice(ODD)


def test_whatever_is_accepted_can_be_exported_again(read, files):
    seeded, accepted = random.Random(0), 0
    for _ in range(500):
        name = seeded.choice(["bundle.json", DATA, DATA])
        document = json.loads(files[name])
        mutate(document, seeded)
        with suppress(BadInputError):
            found = read(zipped(signed(files | {name: json.dumps(document).encode()})))
            accepted += 1
            for each in (*found.items, *anonymized(found).items):
                assert render(each, "tex", "acm").isascii()
                render(each, "parquet", "acm")
    assert 30 < accepted < 470

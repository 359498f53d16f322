# SPDX-License-Identifier: Apache-2.0
"""Compressed files, and the limits on size."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest

TABLE = b"t (s),P (W)\n" + b"".join(b"%d,2\n" % second for second in range(20_001))


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


PACKINGS = [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped(table=data)]


@pytest.mark.parametrize("pack", PACKINGS)
def test_a_packed_table(imported, refused, pack):
    packed = pack(TABLE)
    assert imported(packed).energy_j == pytest.approx(40_000)
    assert "more than the limit of 100,000 bytes" in refused(packed, limit=100_000)
    assert "damaged or cut short" in refused(packed[:-30])


def test_a_zip_of_several_files_needs_a_choice(imported, refused):
    packed = zipped(**{"a/one.csv": TABLE, "notes": b"hello", "__MACOSX/._one.csv": b"\0"})
    assert "(--part): 'a/one.csv', 'notes'." in refused(packed)
    assert imported(packed, part="one.csv").samples == 20_001
    assert "Save the table as CSV" in refused(zipped(**{"[Content_Types].xml": b""}))


def test_a_zip_that_understates_its_size_is_refused(refused):
    size = len(TABLE).to_bytes(4, "little")
    lying = zipped(table=TABLE).replace(size, (1000).to_bytes(4, "little"))
    assert "damaged" in refused(lying, limit=100_000)


def test_limits_on_lines_and_columns(refused):
    assert "line 20003: This line is longer than the limit" in refused(TABLE + b"1" * 70_000)
    assert "line 1: This line is longer" in refused(gzip.compress(b"1" * 50_000_000), limit=10**7)
    assert "limit of 512 columns" in refused((",".join(["1"] * 600) + "\n") * 3)
    wide = ",".join(f"r{n} (W)" for n in range(65)) + "\n" + ",".join(["1"] * 65) + "\n"
    assert "limit of 64 columns of readings" in refused(wide, rate_hz=1)

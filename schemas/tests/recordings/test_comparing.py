# SPDX-License-Identifier: Apache-2.0
import random
import re

import numpy as np
import pytest
from e2e.harness.recordings import mali_folder, mmc_log, mmiotrace_log, rwmmio_log, v3d_log
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.comparing import alignment
from boardyard_schemas.recordings.comparing.alignment import Level, align
from boardyard_schemas.recordings.comparing.comparison import Comparison
from boardyard_schemas.recordings.comparing.models import DiffOptions
from boardyard_schemas.recordings.layout import Flag, Kind, Role


@pytest.fixture
def diff(inspect):
    return lambda a, b, **options: Comparison(inspect(a), inspect(b), DiffOptions(**options)).diff()


@pytest.mark.parametrize(
    ("write", "ignored"),
    [
        (mmc_log, "Data words"),
        (rwmmio_log, "Data words"),
        (mali_folder, "Relocated"),
        (v3d_log, "Relocated"),
    ],
)
def test_correct_runs_are_the_same_unless_all_must_agree(tmp_path, diff, write, ignored):
    a, b = write(tmp_path / "a", 9, seed=1), write(tmp_path / "b", 9, seed=2)
    found = diff(a, b)
    assert (found.same, found.first, found.differences) == (True, None, [])
    assert [warning[:16] for warning in found.warnings] == (
        ["A: It is a guess", "B: It is a guess"] if write is rwmmio_log else []
    )
    assert ignored in str(found.ignored)
    assert "polling loops" in found.ignored[0]
    assert not diff(a, b, exact=True).same
    assert diff(a, a, exact=True).same


def test_runs_are_the_same_across_formats_and_mappings(tmp_path, diff):
    assert diff(mmc_log(tmp_path / "a"), rwmmio_log(tmp_path / "b", seed=5)).same
    assert diff(mmiotrace_log(tmp_path / "c"), mmiotrace_log(tmp_path / "d", base=0xE0000000)).same


def test_any_changed_write_is_found_at_that_very_event(tmp_path, inspect):
    a = inspect(mmc_log(tmp_path / "a", 3, seed=1))
    lines = mmc_log(tmp_path / "b", 3, seed=2).read_text().splitlines(keepends=True)
    for number, line in enumerate(lines, 1):
        if match := re.search(r"(write:\w+:)(\w{8})", line):
            changed = line.replace(match[0], f"{match[1]}{int(match[2], 16) ^ 2:08x}")
            b = inspect("".join([*lines[: number - 1], changed, *lines[number:]]))
            found = Comparison(a, b).diff()
            assert (found.same, found.changed, found.only_a, found.only_b) == (False, 1, 0, 0)
            assert b.event(found.first.b.index).line == number
            assert int(found.first.a.value, 16) == int(match[2], 16)
            assert found.first.fields == ["CMD"] or "SDCMD" not in line


def test_a_missing_request_leaves_the_later_ones_aligned(tmp_path, inspect):
    a, b = mmc_log(tmp_path / "a", 40), mmc_log(tmp_path / "b", 40, 1, moved={30}, missing={10})
    comparison = Comparison(inspect(a), inspect(b))
    found = comparison.diff()
    assert [(d.change, d.rows) for d in found.differences] == [("only_a", 19), ("changed", 1)]
    assert "write SDARG 0x00000848, which B lacks" in found.explanation
    (row,) = comparison.rows(found.differences[1].row, 1).rows
    assert (row.change, row.a.value, row.b.value) == ("changed", "0x000008e8", "0x400008e8")
    assert (row.a.index, row.b.index) == (found.differences[1].a, found.differences[1].b)


def test_dma_differs_from_pio_and_a_run_from_its_start(tmp_path, diff):
    a = mmc_log(tmp_path / "a")
    assert diff(a, mmc_log(tmp_path / "pio", pio=True)).first.fields == ["DATA_IRPT_EN"]
    found = diff(mmc_log(tmp_path / "short", 3), a)
    assert [(d.change, d.rows, d.a) for d in found.differences] == [("only_b", 19, None)]


def test_more_registers_may_be_marked_volatile(tmp_path, diff):
    a, b = mmc_log(tmp_path / "a"), mmc_log(tmp_path / "b", sector=4096)
    assert (diff(a, b).changed, diff(a, b, ignore=["sdarg"]).same) == (4, True)
    with pytest.raises(BadInputError, match="Did you mean 'SDARG'"):
        diff(a, b, ignore=["SDARGS"])


def test_templates_compare_by_expressions_and_constraints(diff):
    def made(result="page", offset=8, most=8, delay_us=5, dump=b"code"):
        built = RecordingBuilder("made", "driverlet", None, Origin.MODELLED)
        built.parameter("blocks", 1)
        built.require(f"blocks <= {most}")
        built.event(Kind.DMA_ALLOC, extent=64, yields=(result, 0x1000 * len(result)))
        built.event(Kind.DELAY, value=delay_us)
        built.event(Kind.WRITE, f"{result} + {offset}", "blocks")
        built.upload(0, dump)
        return built.to_bytes()

    assert diff(made(), made(result="buffer", delay_us=50)).same
    assert diff(made(), made(offset=4)).first.b.target == "page + 4"
    assert not diff(made(), made(most=16)).same
    assert "dumps whose contents differ: 1 of 1" in diff(made(), made(dump=b"edoc")).ignored[-1]
    assert diff(made(), made(dump=b"edoc"), exact=True).first.a.kind == "upload"


def replayed(bank=1, yields=0, flags=0, buffers=("key", "data"), tables=b"tables"):
    built = RecordingBuilder("made", "driverlet", None, Origin.MODELLED)
    for name in ("first", "second"):
        built.bank(name, None, 256)
    refs = [built.buffer(name, Role.INPUT) for name in buffers]
    for n in range(2):
        built.event(Kind.READ, 4 * n, bank=1, yields=("got", 0) if n == yields else None)
    built.event(Kind.WRITE, "got", 1, bank=bank)
    built.event(Kind.WRITE, 8, 1, bank=1, flags=flags)
    built.event(Kind.COPY_IN, 0, 0, 4, link=refs[-1])
    built.event(Kind.PAGE_TABLE, link=built.draft.dump(tables))
    return built.to_bytes()


@pytest.mark.parametrize(
    ("change", "event", "said"),
    [
        ({"yields": 1}, 0, "yielding got"),
        ({"bank": 2}, 2, r"first\[got\].*B lacks"),
        ({"flags": Flag.NOT_REPLAYED}, 3, "not replayed"),
        ({"buffers": ("data", "key")}, 4, "from key"),
        ({"tables": b"selbat"}, 5, "other contents"),
    ],
)
def test_all_that_a_replayer_would_do_otherwise_is_a_difference(diff, change, event, said):
    found = diff(replayed(), replayed(**change), exact="tables" in change)
    assert found.first.a.index == event
    assert re.search(said, found.explanation)


def test_a_buffer_is_known_by_its_name_and_not_its_place(diff):
    assert diff(replayed(), replayed(buffers=["data"])).same


def test_the_same_accesses_to_another_core_differ(tmp_path, diff):
    text = v3d_log(tmp_path / "a").read_text()
    assert not diff(text, text.replace("core=0", "core=1")).same


def aligned(a, b):
    keys = [np.array(side, np.uint64) + np.uint64(1) for side in (a, b)]
    return align([Level(*keys, run) for run in (8, 1)])


_SEQUENCES = st.lists(st.integers(0, 3), max_size=80)


@given(_SEQUENCES, _SEQUENCES, _SEQUENCES)
def test_an_alignment_keeps_everything_in_order_and_pairs_only_equals(start, a, b):
    a, b = start + a, start + b
    in_a, in_b, _ = aligned(a, b)
    assert in_a[in_a >= 0].tolist() == list(range(len(a)))
    assert in_b[in_b >= 0].tolist() == list(range(len(b)))
    assert all(a[i] == b[j] for i, j in zip(in_a, in_b, strict=True) if min(i, j) >= 0)
    assert in_a[: len(start)].tolist() == in_b[: len(start)].tolist() == list(range(len(start)))


@pytest.mark.parametrize("seed", range(5))
def test_scattered_cuts_are_found_exactly(seed):
    rng = random.Random(seed)
    a = [rng.getrandbits(60) for _ in range(20_000)]
    cut = {at + n for at in rng.sample(range(20_000), 20) for n in range(rng.choice([1, 9, 700]))}
    in_a, in_b, is_complete = aligned(a, [key for at, key in enumerate(a) if at not in cut])
    assert set(in_a[in_b < 0].tolist()) == {at for at in cut if at < len(a)}
    assert is_complete


def test_too_many_differences_end_the_aligning_and_say_so(tmp_path, diff, monkeypatch):
    monkeypatch.setattr(alignment, "MAX_SEARCHES", 1)
    found = diff(mmc_log(tmp_path / "a", 30), mmc_log(tmp_path / "b", 30, pio=True))
    assert found.first.a.target == "SDHCFG"
    assert "not aligned" in found.warnings[0]

# SPDX-License-Identifier: Apache-2.0
"""However a table is cleanly spelt, it gives the same trace."""

import gzip
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_schemas.traces import Trace
from boardyard_schemas.traces.importing.text.parsing import BlockParser

START = datetime(2024, 2, 1, 23, 59, 58, tzinfo=UTC)
SIZES = {
    "s": 10**6,
    "ms": 1000,
    "us": 1,
    "A": 10**6,
    "mA": 1000,
    "uA": 1,
    "µA": 1,
    "V": 1000,
    "mV": 1,
}
DATES = [
    "%Y-%m-%d %H:%M:%S.%f",
    "%Y-%m-%dT%H:%M:%S.%fZ",
    "%d.%m.%Y %H:%M:%S.%f",
    "%m/%d/%Y %I:%M:%S.%f %p",
    "%d %b %Y %H:%M:%S.%f",
    "%H:%M:%S.%f",
]

ROWS = st.lists(
    st.tuples(st.integers(200_000, 400_000), st.integers(0, 3_000_000), st.integers(3000, 5000)),
    min_size=3,
    max_size=25,
)
"""Microseconds since the row before, microamperes and millivolts."""

SPELLINGS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ", ", ";", "\t", "|"]),
        "comma": st.booleans(),
        "thousands": st.booleans(),
        "quoted": st.booleans(),
        "heading": st.sampled_from(["{} ({})", "{}[{}]", "{}_{}", "{} / {}", "cells", "row"]),
        "case": st.sampled_from([str.lower, str.upper, str.title]),
        "time": st.sampled_from(["s", "ms", "us", *DATES]),
        "current": st.sampled_from(["A", "mA", "uA", "µA"]),
        "voltage": st.sampled_from(["V", "mV"]),
        "order": st.permutations(range(4)),
        "preamble": st.sampled_from([[], ["Bench 3, run 12", ""], ["# logger v1.2", "Count,25"]]),
        "interruption": st.sampled_from(["none", "blank", "heading"]),
        "trailing": st.booleans(),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"]),
        "gzip": st.booleans(),
    }
)


def spell(rows, how):
    def number(amount, unit):
        # Four decimals, since "1,234" alone is ambiguous and so is no clean spelling.
        decimals = 6 if SIZES[unit] > 1000 else 4
        text = f"{Decimal(amount) / SIZES[unit]:{',' * how['thousands']}.{decimals}f}"
        text = text.translate(str.maketrans(",.", ".,")) if how["comma"] else text
        return f"{text} {unit}" if how["heading"] == "cells" else text

    def stamp(time_us):
        if how["time"] in SIZES:
            return number(time_us, how["time"])
        return (START + timedelta(microseconds=time_us)).strftime(how["time"])

    def line(cells):
        mark = how["separator"][0]
        quoted = [f'"{cell}"' if how["quoted"] or mark in cell else cell for cell in cells]
        return how["separator"].join([quoted[at] for at in how["order"]] + [""] * how["trailing"])

    names = [how["case"](name) for name in ("time", "current", "voltage", "note")]
    units = [how["time"] if how["time"] in SIZES else "", how["current"], how["voltage"], ""]
    if "{}" in how["heading"]:
        names = [
            how["heading"].format(*p) if p[1] else p[0] for p in zip(names, units, strict=True)
        ]
    heading = [line(names)] + [line(units)] * (how["heading"] == "row")
    times = accumulate(step for step, _, _ in rows)
    body = [
        line([stamp(time), number(ua, how["current"]), number(mv, how["voltage"]), "ok"])
        for time, (_, ua, mv) in zip(times, rows, strict=True)
    ]
    body[2:2] = {"none": [], "blank": [""], "heading": heading}[how["interruption"]]
    text = how["newline"].join([*how["preamble"], *heading, *body, ""])
    return (gzip.compress if how["gzip"] else bytes)(text.encode(how["encoding"]))


def samples(path):
    with Trace.open(path) as trace:
        blocks = list(trace.samples(-(10**15), 10**15))
    return np.hstack([b.times_ns for b in blocks]), np.hstack([b.values for b in blocks])


@settings(max_examples=200)
@given(ROWS, SPELLINGS)
def test_a_respelt_table_gives_the_same_trace(imported, trapezoid, rows, how):
    found = imported(spell(rows, how))
    times_us = list(accumulate(step for step, _, _ in rows))
    watts = [ua * mv / 1e9 for _, ua, mv in rows]
    assert samples(found.path)[0].tolist() == [(time - times_us[0]) * 1000 for time in times_us]
    assert found.energy_j == pytest.approx(trapezoid(times_us, watts) / 1e6, rel=1e-6)
    assert not [text for text in found.warnings if "implausible" not in text]


def test_the_quick_and_the_tolerant_parser_agree_to_the_bit(imported, monkeypatch):
    seeded = np.random.default_rng(2)
    times = np.cumsum(seeded.uniform(0.9, 1.1, 5000))
    rows = zip(times.tolist(), seeded.lognormal(0, 5, 5000).tolist(), strict=True)
    text = "t (ms),I (uA),D0-D1\n" + "".join(f"{t!r},{i!r},{int(i) % 2}1\n" for t, i in rows)
    text = text.replace("\n", "\n\n", 9)
    with monkeypatch.context() as patch:
        patch.delattr(BlockParser, "_parse_tolerantly")
        quick = imported(text)
    monkeypatch.setattr(BlockParser, "_parse_quickly", lambda *_: None)
    assert imported(text).path.read_bytes() == quick.path.read_bytes()

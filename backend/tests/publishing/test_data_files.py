# SPDX-License-Identifier: Apache-2.0
import csv
import io
import json

import pyarrow.parquet as pq
import pytest
from backend.tests.publishing.reports import by_name, dataset, item, run, timings, unzipped

from boardyard_backend.publishing.files import render


def from_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def from_parquet(content):
    return pq.read_table(io.BytesIO(content)).to_pylist()


def cells(frozen):
    """As CSV, as Parquet and as JSON."""
    return (
        from_csv(render(frozen, "csv", "acm")),
        from_parquet(render(frozen, "parquet", "acm")),
        json.loads(render(frozen, "json", "acm"))["cells"],
    )


def test_every_digit_is_kept_with_the_origin_and_the_runs():
    values = [0.1 + 0.2, -5e-324, 1.7976931348623157e308]
    data = timings({str(value): [value] for value in values}, "modelled")
    as_csv, as_parquet, as_json = cells(by_name("t", data, decimals=1))
    assert {float(row["value"]) for row in as_csv} == set(values)
    assert as_parquet == as_json
    first = next(row for row in as_json if row["value"] == values[0])
    wanted = {"origin": "modelled", "n": 1, "boots": 1, "runs": [1], "state": "single", "low": None}
    assert wanted.items() < first.items()


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_a_formula_stays_text_in_csv_and_as_it_is_elsewhere(text):
    runs = [run(1, {text: text}, {f"{text}m": (-1.5, text, "measured")})]
    [in_csv], [in_parquet], _ = cells(item("t", dataset(runs), metrics=[f"{text}m"], rows=[text]))
    assert [in_csv[f"'{text}"], in_csv["metric"], in_csv["unit"]] == [
        f"'{text}",
        f"'{text}m",
        f"'{text}",
    ]
    assert in_csv["value"] == "-1.5"
    assert in_parquet[text] == text


def test_cells_with_no_number_say_what_they_are():
    data = timings({"zero": [0, 0], "up": [1, 2], "down": [-1, -2], "gone": [5]})
    data = dataset(data.runs, [(7, "loose cable")], order=data.order)
    for rows in cells(by_name("t", data, baseline={"where": {"name": "zero"}})):
        assert [row["change_state"].lstrip("'") for row in rows] == [
            "nan",
            "inf",
            "-inf",
            "missing",
        ]
        assert not any(row["change_value"] for row in rows)
        assert rows[3]["exclusions"] == "run 7: loose cable"


def test_factors_keep_their_types_and_hide_no_column():
    settings = [{"n": -5, "id": "007", "fast": True}, {"n": 20, "id": "8", "param.n": 0.5}]
    runs = [run(n, each, {"time": (1, "s", "measured")}) for n, each in enumerate(settings, 1)]
    as_csv, rows, _ = cells(by_name("t", dataset(runs), rows=["n", "id", "fast", "param.n"]))
    assert [list(row.values())[:4] for row in rows] == [
        [-5, "007", True, None],
        [20, "8", None, 0.5],
    ]
    assert [(row["param.param.n"], row["n"]) for row in as_csv] == [("-5", "1"), ("20", "1")]


@pytest.mark.parametrize(
    ("path", "count"),
    [("accuracy/runs", 576), ("cdf/samples", 12 * 120), ("trace/traces", 12 * 120)],
)
def test_a_bundle_has_the_runs_behind_its_cells(whole_bundle, path, count):
    files = unzipped(whole_bundle)
    rows = from_parquet(files[f"data/{path}.parquet"])
    assert len(rows) == len(from_csv(files[f"data/{path}.csv"])) == count
    assert {"run", "boot", "state", "origin", "unit"} < rows[0].keys()
    assert {row["run"] for row in rows if row["exclusion"]} == {2}
    records = json.loads(files[f"data/{path}.json"])[path.partition("/")[2]]
    assert {record["run"] for record in records} == {row["run"] for row in rows}

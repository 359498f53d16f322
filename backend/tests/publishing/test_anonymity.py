# SPDX-License-Identifier: Apache-2.0
import io
import json
import re

import pyarrow.parquet as pq
import pytest
from backend.tests.publishing.reports import (
    COMMIT,
    IMAGE,
    ONE_PLACE,
    bundled,
    by_name,
    dataset,
    every_kind,
    item,
    report,
    run,
    sweep,
    timings,
    unzipped,
)
from pypdf import PdfReader

from boardyard_backend.analysis import answer
from boardyard_backend.publishing.anonymity import anonymized

SECRETS = re.compile(
    "marguerite|thaddeus|quokka|wombat|numbat|bilby|potoroo|echidna|dunnart|kowari|uni-x"
    f"|2026-0|D:20|{COMMIT[:7]}|{IMAGE[:7]}",
    re.IGNORECASE,
)


def telltale():
    """A report that names its lab wherever it can."""
    data = sweep()
    asked = {
        "metrics": ["accuracy"],
        "rows": ["board", "host", "campaign"],
        "columns": ["commit", "image", "image_id"],
        "where": ONE_PLACE | {"board": ["wombat-10", "wombat-9", "wombat-77"]},
        "baseline": {"where": {"board": "wombat-9"}},
        "title": f"Marguerite's NUMBAT runs at {COMMIT[:9]}, 14 March 2026",
        "labels": {"board=wombat-9": "small", "accuracy": "by thaddeus@uni-x.example"},
    }
    line = [{"value": 1, "label": "quokka-sweep"}]
    return report(
        item("wombat-9_table", data, **asked),
        item("for-marguerite", data, kind="bar", references=line, **asked),
    )


def readable(name, content):
    if name.endswith(".parquet"):
        table = pq.read_table(io.BytesIO(content))
        return f"{table.to_pylist()} {table.schema.metadata}"
    if name.endswith(".pdf"):
        pdf = PdfReader(io.BytesIO(content))
        return f"{pdf.metadata} {pdf.pages[0].extract_text()}"
    return content.decode(errors="replace")


def leaks(bundle):
    found = (
        (name, SECRETS.findall(name + readable(name, c))) for name, c in unzipped(bundle).items()
    )
    return {name: set(secrets) for name, secrets in found if secrets}


def numbers(frozen):
    found = answer(frozen.exhibit, frozen.data)
    curves = [(curve.x, curve.y) for curve in found.chart.curves] if found.chart else []
    return [
        [cell.model_dump(exclude={"metric"}) for cell in row] for row in found.pivot.cells
    ], curves


def test_no_file_names_the_lab():
    suffixes = {name.rpartition(".")[2] for name in leaks(bundled(telltale()))}
    assert suffixes >= {"pdf", "svg", "tex", "csv", "parquet", "json", "md"}
    bundle = bundled(telltale(), anonymous=True)
    assert leaks(bundle) == {}
    assert json.loads(unzipped(bundle)["bundle.json"])["anonymous"] is True


def test_the_numbers_and_their_order_are_unchanged():
    by_board = item("by-board", sweep(), metrics=["energy"], rows=["board"])
    named = report(*every_kind().items, *telltale().items, by_board)
    hidden = anonymized(named)
    assert not SECRETS.findall(hidden.model_dump_json())
    assert list(map(numbers, hidden.items)) == list(map(numbers, named.items))


def test_a_name_has_one_pseudonym_throughout():
    table, _ = anonymized(telltale()).items
    found = answer(table.exhibit, table.data)
    assert table.name == "board-1_table"
    assert [values[0] for values in found.pivot.rows.values] == ["board-2", "board-1"]
    assert found.pivot.rows.labels[1][0] == "small"
    assert found.title == "person-1's host-1 runs at commit-1, date-2"
    assert found.exclusions[0].reason == "person-1 unplugged board-1 on date-1, see path-1"


def test_values_that_differed_still_do_and_keep_their_order():
    names = ["wombat-9", "WOMBAT-9", "board-1", "/z/first", "/a/second", "plain"]
    named = by_name("t", timings({name: [value] for value, name in enumerate(names)}))
    [hidden] = anonymized(report(named)).items
    assert numbers(hidden) == numbers(named)
    assert not SECRETS.findall(hidden.model_dump_json())


def test_the_names_of_rails_metrics_and_nested_parameters_stay():
    metrics = ["power@cpu", "idle_energy_j@vdd_1.8"]
    data = dataset([run(1, {"model.cache.io": 1}, dict.fromkeys(metrics, (1, "J/op", "modelled")))])
    named = item("t", data, metrics=metrics, rows=["model.cache.io"])
    [hidden] = anonymized(report(named)).items
    assert hidden.exhibit == named.exhibit
    assert hidden.data.runs[0].metrics == named.data.runs[0].metrics


def scrubbed(text):
    data = dataset([run(1, {"name": "a"}, {"time": (1, "s", "measured")})])
    return anonymized(report(by_name("t", data, title=text))).items[0].exhibit.title


@pytest.mark.parametrize(
    "secret",
    [
        *(
            "https://example.org/x?y=1",
            "www.example.org",
            "example.org/group/repo",
            "a.b@example.org",
        ),
        *("git@example.org:group/repo.git", "pi.cs.example.uk", "192.0.2.7", "2001:db8::17"),
        *("00:00:5e:00:53:01", "/home/someone", "~/runs", "../x/y", r"C:\Users\someone"),
        *("someone/notes.txt", "2025-12-31", "2025-12-31T10:00:00Z", "31/12/2025", "Dec 31, 2025"),
        *("3 May", "20251231", "c0ffee12", "Marguerite", "numbat", "someone@box:runs"),
    ],
)
def test_what_looks_like_an_identity_goes(secret):
    assert re.fullmatch(r"see \([a-z]+-\d\)\.", scrubbed(f"see ({secret})."))


@pytest.mark.parametrize(
    "text",
    [
        *("J/op and MB/s", "read/write ratio", "p99.9 at 1.5 GHz", "on / off", "SST-2, ResNet-50"),
        *("it may be 20000000 ops", "local admin", "Linux 6.12.1", "1.25e-07", "e.g. i.e. vs."),
        *("accuracy@1", "idle_power_w@cpu", "std::deque", "1/2 or 3/4", "decade, defaced"),
    ],
)
def test_a_papers_own_words_stay(text):
    assert scrubbed(text) == text

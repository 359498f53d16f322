# SPDX-License-Identifier: Apache-2.0
"""What pdflatex makes of the exports, as Poppler reads it back."""

import itertools
import random
import re
import statistics

import pytest
from backend.tests.publishing.reports import (
    AWKWARD,
    MATRIX,
    METHODS,
    by_name,
    dataset,
    item,
    model_table,
    report,
    run,
    sweep,
    timings,
    unzipped,
    write_files,
)

from boardyard_backend.publishing.files import render
from boardyard_backend.publishing.latex.macros import macro_stems

TABLE = r"\input{results/tables/t}"
NUMBERS = r"\input{results/numbers}"


def number(name, *values):
    return by_name(name, timings({"a": values}), kind="number", rows=[], decimals=1)


def shown(paper, exhibit):
    paper.add(report(exhibit))
    assert paper.compile(TABLE) == []
    return paper.text()


def test_a_whole_bundle_goes_into_a_two_column_paper(paper, whole_bundle):
    files = unzipped(whole_bundle)
    write_files(paper.folder / "results", files)
    floats = "".join(rf"\input{{results/{name}}}" for name in files if re.search("/.*tex$", name))
    assert paper.compile(rf"{NUMBERS} We gain \byGain\,\byGainUnit. {floats}") == []
    assert paper.unfit_fonts() == []
    text = paper.text()
    assert "We gain +24.5 pp." in text
    assert re.findall(r"(Table|Figure) \d", text).count("Figure") == 6
    assert "energy (J, modelled)" in text
    assert "Excluded: run 2 (Marguerite unplugged" in text
    labels = re.findall(r"newlabel\{(.*?)\}", (paper.folder / "paper.aux").read_text())
    assert {"tab:accuracy", "fig:bar", "fig:trace"} < set(labels)


@pytest.mark.parametrize(
    "changes", [{"intervals": False}, {}, {"statistic": "median"}], ids=["bare", "mean", "median"]
)
def test_192_cells_fit_one_legible_table(paper, changes):
    text = shown(paper, model_table("t", **changes))
    assert text.count("Table") == 1
    values = [word for word in paper.words() if re.fullmatch(r"\d\d\.\d", word[0])]
    # The digits and point of Times take 1.75 em, so this is type of 7 points, unshrunk.
    assert min(right - left for _, left, _, right, _ in values) > 1.75 * 6.95

    average = statistics.median if "statistic" in changes else statistics.mean
    rows = re.findall(r"Ours ((?:\d\d\.\d )+)", text)
    expected = [
        average(
            each.metrics["accuracy"].value
            for each in sweep().runs
            if [each.factors[name] for name in MATRIX] == ["Ours", *setting]
        )
        for setting in itertools.product(*list(MATRIX.values())[1:])
    ]
    assert "".join(rows).split() == [f"{value:.1f}" for value in expected]
    assert all(method in text for method in METHODS)
    table = text.partition("Cells:")[0]
    assert len(re.findall(r"[±\[]", table)) == (0 if "intervals" in changes else 190)


def test_a_wider_font_shrinks_the_table_rather_than_overflow(paper):
    paper.add(report(model_table("t")))
    assert paper.compile(TABLE, preamble="") == []
    assert paper.unfit_fonts() == []


def test_decimal_points_line_up(paper):
    data = timings({"a": [1234.0], "b": [12.5], "c": [0.00125], "d": [-3.25]})
    shown(paper, by_name("t", data))
    digit = 8 * 0.5 * 72 / 72.27
    points = [
        right - len(match[1] or "") * digit + (digit / 2 if match[1] else 0)
        for word, _, _, right, _ in paper.words()
        if (match := re.fullmatch(r"\W?(?:1234|12|0|3)(\.\d+)?", word))
    ]
    assert len(points) == 4
    assert max(points) - min(points) < 0.1


def test_users_text_stays_text(paper):
    data = timings({name: [1.0, 2.0] for name in AWKWARD})
    text = shown(paper, by_name("t", data, title=r"100% of \a_b & #c"))
    assert r"100% of \a_b & #c" in text
    assert [n for n in AWKWARD if n.isascii() and n not in text] == ["''x''", "two\nlines"]
    for spelling in ("two lines", "naïve", "[U+5EF6][U+8FDF]", "[U+1F680]", "λ"):
        assert spelling in text


@pytest.mark.parametrize("preamble", ["", r"\usepackage[T1]{fontenc}\usepackage{times}"])
def test_no_text_breaks_pdflatex(paper, preamble):
    seeded = random.Random(0)
    characters = [*map(chr, range(0x180)), *map(chr, range(0x370, 0x3D0)), *"ﬁ€→∞²₁\u2028\u202e😀"]
    seeded.shuffle(characters)
    names = ["".join(characters[start : start + 7]) for start in range(0, len(characters), 7)]
    names += ["".join(seeded.choices("\\{}$&#^_%~[]* -", k=40)) for _ in range(8)]
    runs = [
        run(number, {names[0]: name, names[1]: "[" + name}, {names[2]: (1.5, names[3], "modelled")})
        for number, name in enumerate(names, start=1)
    ]
    data = dataset(runs, excluded=list(enumerate(names[-4:], start=1)))
    asked = {"metrics": [names[2]], "title": "".join(names)[:500]}
    paper.add(
        report(
            item("t", data, rows=names[:2], **asked),
            item("across", data, columns=names[:2], **asked),
            item("one", data, kind="number", **asked),
        )
    )
    body = rf"{NUMBERS}\byOne\byOneUnit{TABLE}\input{{results/tables/across}}"
    assert paper.compile(body, preamble) == []


def test_every_arrangement_of_factors_compiles_and_fits(paper):
    seeded, items = random.Random(0), []
    for number in range(24):
        factors = seeded.sample([*MATRIX, "metric", "origin"], seeded.randint(0, 4))
        split = seeded.randint(0, len(factors))
        against = {"where": {"method": "Ours"}, "relation": "percent"}
        exhibit = {
            "metrics": seeded.sample(["accuracy", "memory", "energy"], seeded.randint(1, 3)),
            "rows": factors[:split],
            "columns": factors[split:],
            "where": {"method": METHODS[-3:], "task": ["SST-2", "RTE"]},
            "statistic": seeded.choice(["mean", "median"]),
            "baseline": seeded.choice([None, against]) if "method" in factors else None,
        }
        items.append(item(f"t{number}", sweep(), intervals=number % 3 > 0, **exhibit))
    body = r"\clearpage".join(f" {render(each, 'tex', 'acm').decode()}" for each in items)
    assert paper.compile(body) == []
    assert paper.text().count("Cells:") >= len(items)


def test_odd_cells_are_shown_for_what_they_are(paper):
    data = timings({"zero": [0, 0], "up": [1, 2], "down": [-1, -2], "gone": []})
    data = data.model_copy(
        update={"runs": (*data.runs, *dataset([run(9, {"name": "gone"}, {}, state="error")]).runs)}
    )
    text = shown(paper, by_name("t", data, baseline={"where": {"name": "zero"}}))
    assert "zero NaN up ∞ down \N{MINUS SIGN}∞ gone —" in text
    assert "— missing" in text


def test_a_reader_can_find_each_cells_n_and_what_its_interval_is_worth(paper):
    data = timings({"many": range(1, 10), "more": range(1, 10), "few": [1, 2, 4], "one": [7]})
    text = shown(paper, by_name("t", data, statistic="median", decimals=0)).replace(" ", "")
    assert "many5[2,8]more5[2,8]few2w[1,4](3)one7s(1)" in text
    assert "n=9unlessinparentheses" in text
    assert "wanintervaloflowerconfidence" in text


def test_origins_and_units_are_marked_cell_by_cell(paper):
    readings = {"a": (1, "ms", "measured"), "b": (2, "ms", "emulated"), "c": (3, "J", "modelled")}
    runs = [run(n, {"name": k}, {"time": v}) for n, (k, v) in enumerate(readings.items(), start=1)]
    text = shown(paper, by_name("t", dataset(runs))).replace(" ", "")
    assert "a(ms)1b(ms)2†c(J)3‡" in text
    assert "†emulated;‡modelled" in text


def test_the_best_cells_are_bold(paper):
    paper.add(report(by_name("t", timings({"slow": [9], "fast": [2]}), mark_best=True)))
    assert re.findall(r"textbf\{(.*?)\}", (paper.folder / "results/tables/t.tex").read_text()) == [
        "2"
    ]


def test_a_table_of_many_pages_loses_no_row(paper):
    names = [f"row{number}x" for number in range(3000)]
    text = shown(paper, by_name("t", timings({name: [1.0] for name in names})))
    assert re.findall(r"row\d+x", text) == names


def test_many_exclusions_are_counted_in_print_and_listed_in_the_data(paper):
    runs = timings({"a": range(1, 42)}).runs
    reasons = [(number, f"reason {number} " + "long " * 90) for number in range(1, 41)]
    assert "35 more, which the data files list" in shown(
        paper, by_name("t", dataset(runs, reasons))
    )
    listed = (paper.folder / "results/exclusions.csv").read_text()
    assert all(reason in listed for _, reason in reasons)


def test_macros_give_every_part_of_a_number(paper):
    odd = by_name("t", timings({"R&D 50%/x": [4.0, 4.0]}), decimals=1)
    paper.add(report(number("p99-time", 9, 10, 11), odd))
    parts = "".join(
        rf"\byPNineNineTime{part}/" for part in ("", "Low", "High", "N", "Unit", "Origin")
    )
    body = rf"""<{NUMBERS}>{parts} \byresult{{t/R&D 50!25!2Fx}}/\byresult[n]{{p99-time}}
        \section{{\byresult[unit]{{p99-time}}}}"""
    assert paper.compile(body) == []
    assert "10.0/7.5/12.5/3/ms/measured/ 4.0/3 1 ms" in paper.text()


@pytest.mark.parametrize(
    ("use", "error"),
    [(r"\byresult{tpyo}", "no result 'tpyo'"), (r"\byresult[lwo]{a}", "no field 'lwo'")],
)
def test_an_unknown_key_is_an_error(paper, use, error):
    paper.add(report(number("a", 1)))
    [found] = paper.compile(NUMBERS + use)
    assert error in found


def test_exports_share_a_paper_and_never_pass_for_each_other(paper):
    paper.add(report(number("a", 1), number("b", 2)), "old")
    paper.add(report(number("a", 3), number("c", 4)), "new")
    both = r"\input{old/numbers}\input{new/numbers}\input{new/numbers}"
    assert paper.compile(r"\byB/\byC", both) == []
    assert paper.text() == "2.0/4.0"
    for use in (r"\byA", r"\byresult[n]{a}"):
        [error] = paper.compile(use, both)
        assert "Two exports differ" in error
    apart = r"\input{new/numbers}\def\byscope{Old}\input{old/numbers}"
    assert paper.compile(r"\byA/\byOldA/\byresult{Old/a}", apart) == []
    assert paper.text() == "3.0/1.0/1.0"


def test_names_that_would_share_a_macro_do_not():
    stems = macro_stems(["a-b", "a_b", "x", "x-low", "1", "one", "plain"])
    assert stems["plain"] == "Plain"
    macros = [stem + part for stem in stems.values() for part in ("", "Low", "High", "N")]
    assert len(set(macros)) == len(macros)
    assert all(macro.isalpha() for macro in macros)
    assert not {"AB", "X", "XLow", "One"} & set(macros)

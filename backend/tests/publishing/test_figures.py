# SPDX-License-Identifier: Apache-2.0
import io
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from backend.tests.publishing.reports import (
    AWKWARD,
    by_name,
    dataset,
    every_kind,
    item,
    run,
    timings,
    unzipped,
    write_files,
)
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from PIL import Image
from pypdf import PdfReader

from boardyard_backend.analysis import answer
from boardyard_backend.publishing.figures import draw
from boardyard_backend.publishing.figures.looks import look
from boardyard_backend.publishing.files import render
from boardyard_schemas.analysis.exhibits import MAX_SERIES
from boardyard_schemas.problems import BadInputError

pytestmark = pytest.mark.filterwarnings("error")

KINDS = ["bar", "line", "heatmap", "scatter", "cdf", "trace"]


def sample(kind):
    return next(each for each in every_kind().items if each.name == kind)


def drawn(frozen):
    return draw(answer(frozen.exhibit, frozen.data), "acm")


def words_in(frozen):
    return PdfReader(io.BytesIO(render(frozen, "pdf", "acm"))).pages[0].extract_text()


def assert_nothing_is_cut_off(figure):
    figure.draw_without_rendering()
    ink, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert min(ink.x0, ink.y0, width - ink.x1, height - ink.y1) > -0.01


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_carries_its_fonts_and_its_origin(kind, paper, whole_bundle):
    files = unzipped(whole_bundle)
    write_files(paper.folder, {"figure.pdf": files[f"figures/{kind}.pdf"]})
    assert paper.unfit_fonts("figure.pdf") == []
    assert ("modelled" if kind in ("cdf", "trace") else "emulated") in paper.text("figure.pdf")
    svg = ElementTree.fromstring(files[f"figures/{kind}.svg"])
    tags = {element.tag.partition("}")[2] for element in svg.iter()}
    assert "use" in tags
    assert not tags & {"text", "image"}


@pytest.mark.parametrize(
    ("template", "wide", "inches"),
    [
        ("acm", False, 3.337),
        ("acm", True, 7.006),
        ("ieee", False, 3.487),
        ("ieee", True, 7.140),
        ("usenix", False, 3.335),
        ("usenix", True, 7),
    ],
)
def test_widths_are_the_templates(template, wide, inches):
    frozen = by_name("f", timings({"a": [1, 2]}), kind="bar", wide=wide)
    page = PdfReader(io.BytesIO(render(frozen, "pdf", template))).pages[0]
    assert page.mediabox.width / 72 == pytest.approx(inches, abs=0.001)
    assert Image.open(io.BytesIO(render(frozen, "png", template))).width == pytest.approx(
        inches * 300, abs=1.5
    )


def test_bars_and_error_bars_stand_at_their_numbers():
    figure = drawn(by_name("f", timings({"a": [9, 10, 11], "b": [4]}), kind="bar"))
    [axes] = figure.axes
    filled, hollow = (each for each in axes.collections if isinstance(each, PolyCollection))
    assert [each.get_paths()[0].get_extents().y1 for each in (filled, hollow)] == [10, 4]
    assert to_rgb(hollow.get_facecolor()[0]) == (1, 1, 1) != to_rgb(filled.get_facecolor()[0])
    [error_bar] = axes.lines
    assert error_bar.get_ydata()[:2] == pytest.approx([10 - 2.484, 10 + 2.484], abs=0.001)
    assert [label.get_text() for label in axes.get_xticklabels()] == ["a", "b"]


def test_gaps_and_references_are_named_and_a_line_breaks_at_a_gap():
    assert {"missing", "gold"} < set(words_in(sample("bar")).split())
    assert "Points not drawn: 1 missing" in words_in(sample("scatter"))
    assert "Pareto front" in words_in(sample("scatter"))
    [axes] = drawn(sample("line")).axes
    assert axes.get_xscale() == "log"
    joined = [line.get_ydata() for line in axes.lines if line.get_marker() == "None"]
    assert [np.isnan(ys).tolist() for ys in joined].count([False, True, False]) == 1


@pytest.mark.parametrize("kind", ["bar", "line", "heatmap"])
def test_users_text_stays_text(kind):
    frozen = by_name("f", timings({name: [1, 2] for name in AWKWARD}, unit="$\\mu$s"), kind=kind)
    text = words_in(frozen)
    for spelling in ("$x^2$", "C:\\new", "_hidden", "50%", "$\\mu$s", "Łódź", "[U+1F680]"):
        assert spelling in text


def test_series_differ_without_colour():
    looks = [look(index) for index in range(MAX_SERIES)]
    greys = [np.dot(to_rgb(each.colour), (0.299, 0.587, 0.114)) for each in looks]
    assert min(abs(a - b) for a, b in itertools.pairwise(greys)) > 0.2
    assert len({(each.marker, each.dashes) for each in looks}) == MAX_SERIES
    assert len({each.hatch for each in looks[:9]}) == 9


def test_the_users_settings_neither_count_nor_change(paper):
    usual = render(sample("line"), "pdf", "acm")
    theirs = {"pdf.fonttype": 3, "text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}
    with matplotlib.rc_context(theirs):
        assert render(sample("line"), "pdf", "acm") == usual
        drawn(sample("line")).savefig(paper.folder / "own.pdf")
        assert {key: matplotlib.rcParams[key] for key in theirs} == theirs
    assert paper.unfit_fonts("own.pdf") == []


def test_a_figure_makes_room_for_a_users_additions_and_keeps_their_size():
    figure = drawn(sample("bar"))
    before = figure.get_figheight()
    figure.axes[0].set_title("Mine")
    figure.savefig(io.BytesIO())
    assert figure.get_figheight() > before
    assert figure.axes[0].title.get_window_extent().y1 < figure.legends[0].get_window_extent().y0
    figure.set_size_inches(5, 4)
    figure.savefig(io.BytesIO())
    assert figure.get_size_inches().tolist() == [5, 4]


def test_threads_draw_what_one_would(whole_bundle):
    files, jobs = unzipped(whole_bundle), list(zip(KINDS, ["pdf", "svg", "png"] * 2, strict=True))
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda job: render(sample(job[0]), job[1], "acm"), jobs))
    assert found == [files[f"figures/{kind}.{suffix}"] for kind, suffix in jobs]


def test_the_api_starts_without_matplotlib():
    code = "import sys, boardyard_backend.app; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(BadInputError, match=r"A table has no pdf file\. Use one of: tex, csv"):
        render(sample("accuracy"), "pdf", "acm")
    with pytest.raises(BadInputError, match="A table is not a figure"):
        drawn(sample("accuracy"))
    with pytest.raises(BadInputError, match="cannot hold a number beyond"):
        drawn(by_name("f", timings({"a": [1e308], "b": [-1e308]}), kind="bar"))


VALUES = st.sampled_from([0, 1, -1, 1 + 2e-16, 1e-9, 3e12]) | st.floats(-1e6, 1e6, width=32)
NAMES = st.sampled_from(["1", "2", "300", "a", "W" * 70, "a few words " * 6, "延迟" * 9])


@settings(max_examples=30, phases=[Phase.generate])
@given(
    kind=st.sampled_from(KINDS[:5]),
    readings=st.lists(st.tuples(NAMES, NAMES, VALUES, VALUES), min_size=1, max_size=8),
    places=st.sampled_from([([], []), (["a"], []), (["a"], ["b"]), ([], ["a", "b"])]),
    logs=st.tuples(st.booleans(), st.booleans()),
    lines=st.lists(st.tuples(VALUES, st.sampled_from("xy"), NAMES), max_size=1),
    label=NAMES,
)
def test_any_figure_is_drawn_whole_and_without_a_warning(
    kind, readings, places, logs, lines, label
):
    runs = [
        run(number, {"a": a, "b": b}, {"x": (x, "s", "modelled"), "y": (y, "J", "modelled")})
        for number, (a, b, x, y) in enumerate(readings, start=1)
    ]
    frozen = item(
        "f",
        dataset(runs),
        kind=kind,
        metrics=["x", "y"] if kind == "scatter" else ["y"],
        rows=places[0],
        columns=places[1],
        log_x=logs[0],
        log_y=logs[1],
        references=[{"value": value, "axis": axis, "label": text} for value, axis, text in lines],
        labels=dict.fromkeys("abxy", label),
    )
    assert_nothing_is_cut_off(drawn(frozen))

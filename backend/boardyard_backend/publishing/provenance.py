# SPDX-License-Identifier: Apache-2.0
"""A bundle's account of itself: its README, where its runs came from, and which were excluded."""

import json
import platform
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from boardyard_backend.publishing.files import File
from boardyard_backend.publishing.lettering import one_line
from boardyard_backend.publishing.manifests import Manifest
from boardyard_backend.publishing.sheets import Sheet
from boardyard_backend.publishing.standalone import library_versions
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.reports import FrozenItem, FrozenReport

_GUIDE = r"""
## In a paper

The widths are those of the {template} template. Load `booktabs` and `graphicx`, then:

    \input{{numbers}}         % in the preamble; it lists its macros and keys
    \input{{tables/NAME}}     % \ref{{tab:NAME}}
    \input{{figures/NAME}}    % \ref{{fig:NAME}}

## Checking it

    sha256sum --check --quiet SHA256SUMS
    pip install -r requirements.txt && python redraw.py    # or: uv run redraw.py

`redraw.py` needs no lab. It recomputes every cell from the runs, compares it with the exported
one, and writes the tables and figures to `redrawn/`. It runs the code in `code/`, a copy of what
made this bundle, which is under the Apache 2.0 licence.

## Files

- `data/NAME/cells.*`: each cell at full precision, with its interval, origin, n, boots and run ids.
- `data/NAME/runs.*`: each run's value, parameters and state. Only passed runs that are not
  excluded count.
- `data/NAME/samples.*`, `traces.*`: what a CDF or a trace overlay is drawn from.
- `data/NAME/frozen.json`, `bundle.json`: the runs and what is asked of them. `redraw.py` reads
  these, as does a lab that imports the bundle.
- `exclusions.csv`: each excluded run, and why.
- `provenance.json`: campaign files, images and their sources, commits and software.

## Origins

`measured`: by an instrument, or a clock on real hardware. `emulated`: real code on a virtual
board. `modelled`: computed from a model. `imported`: from another tool's file. No cell mixes them.
"""
_ANONYMOUS = (
    "This bundle is anonymous. People, hosts, boards, campaigns, images, commits, paths and "
    "addresses have pseudonyms, every date is 1970-01-01, and campaign files are left out. "
    "The numbers are unchanged."
)
_EXCLUSION: dict[str, type] = {"item": str, "run": int, "reason": str, "by": str, "at": str}


def provenance_files(
    manifest: Manifest, report: FrozenReport, answers: Mapping[str, Answer]
) -> Iterator[File]:
    yield "README.md", _readme(manifest, answers).encode()
    exporter = {"boardyard": version("boardyard"), "python": platform.python_version()}
    provenance = {
        "exported_with": exporter | library_versions(),
        "items": {item.name: _sources(item, answers[item.name]) for item in report.items},
    }
    yield "provenance.json", (json.dumps(provenance, indent=1, ensure_ascii=False) + "\n").encode()
    exclusions = [
        {"item": item.name, **exclusion.model_dump(mode="json")}
        for item in report.items
        for exclusion in item.data.exclusions
    ]
    yield "exclusions.csv", Sheet(_EXCLUSION, exclusions).csv()


def _readme(manifest: Manifest, answers: Mapping[str, Answer]) -> str:
    rows = (
        f"| `{name}` | {each.exhibit.kind} | {_markdown(each.title)} | {_markdown(each.method)} |"
        for name, each in answers.items()
    )
    paragraphs = [
        f"# {_markdown(manifest.name)}",
        _markdown(manifest.description),
        _ANONYMOUS
        if manifest.anonymous
        else manifest.author and f"By {_markdown(manifest.author)}.",
        "\n".join(["| NAME | Kind | Shows | Method and origin |", "|---|---|---|---|", *rows]),
    ]
    guide = _GUIDE.format(template=manifest.template.upper())
    return "\n\n".join(filter(None, paragraphs)) + "\n" + guide


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", one_line(text))


def _sources(item: FrozenItem, found: Answer) -> dict[str, Any]:
    runs = item.data.runs
    runs_by_software = defaultdict(list)
    for run in runs:
        runs_by_software[tuple(sorted(run.software.items()))].append(run.id)
    return {
        **item.model_dump(mode="json", include={"frozen_at"}),
        "origins": found.origins,
        **item.data.model_dump(mode="json", include={"campaigns", "images"}),
        "commits": sorted({str(each) for run in runs if (each := run.factors.get("commit"))}),
        "software": [
            {"versions": dict(software), "runs": " ".join(map(str, ids))}
            for software, ids in runs_by_software.items()
            if software
        ],
    }

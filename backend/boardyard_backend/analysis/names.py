# SPDX-License-Identifier: Apache-2.0
"""What factors, values and statistics are called in a table or figure."""

from collections.abc import Iterable

from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.exhibits import Exhibit

_LONGEST_LABEL = 80
_STATISTICS = {"geomean": "geometric mean"}


def name_of(exhibit: Exhibit, name: str) -> str:
    """Of a factor or a metric."""
    return exhibit.labels.get(name, name)


def label_of(exhibit: Exhibit, factor: str, text: str) -> str:
    if (label := exhibit.labels.get(f"{factor}={text}")) is not None:
        return label
    if factor == "metric":
        return name_of(exhibit, text)
    if factor == "image_id":
        return ",".join(digest[:12] for digest in text.split(","))
    line = " ".join(text.split()) or repr(text)
    half = _LONGEST_LABEL // 2
    return line if len(line) <= _LONGEST_LABEL else f"{line[:half]}…{line[1 - half :]}"


def setting_text(exhibit: Exhibit, factor: str, texts: Iterable[str]) -> str:
    labels = " or ".join(label_of(exhibit, factor, text) for text in texts)
    return labels if factor == "metric" else f"{name_of(exhibit, factor)} = {labels}"


def statistic_name(exhibit: Exhibit) -> str:
    return _STATISTICS.get(exhibit.statistic, exhibit.statistic)


def relation_text(exhibit: Exhibit) -> str:
    """Such as "ratio to method = plain"; empty with no baseline."""
    if exhibit.baseline is None:
        return ""
    named = exhibit.baseline.where.items()
    baseline = ", ".join(setting_text(exhibit, f, [text_of(value)]) for f, value in named)
    return f"{'ratio to' if exhibit.baseline.relation == 'ratio' else 'change from'} {baseline}"


def listed(words: Iterable[str]) -> str:
    *others, last = list(words) or [""]
    return f"{', '.join(others)} and {last}" if others else last

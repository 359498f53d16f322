# SPDX-License-Identifier: Apache-2.0
"""The anonymous forms of a report's names and values. Those that differed still do."""

from collections import defaultdict

from pydantic import JsonValue

from boardyard_backend.analysis.factors import UNSET, number_in, text_of
from boardyard_backend.publishing.anonymity.pseudonyms import Pseudonyms
from boardyard_schemas.analysis.datasets import RUN_FACTS, VALUE_FACTS
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.reports import FrozenReport

_IDENTITIES = {
    "board": "board",
    "host": "host",
    "campaign": "campaign",
    "image": "image",
    "image_id": "digest",
    "commit": "commit",
}
# A run with several boards has one of these for each, between commas.
_ONE_FOR_EACH_BOARD = ("board", "host", "image", "image_id")
_LONGEST_ITEM_NAME, _LONGEST_NAME, _LONGEST_TEXT = 64, 250, 500


class Vocabulary:
    def __init__(self, report: FrozenReport) -> None:
        self.pseudonyms = Pseudonyms(_known_names(report))
        self._asked = {f for item in report.items for f in _factors_asked(item.exhibit)}
        self._asked |= {"experiment", "board_kind"}
        self._forms = defaultdict[str, dict[str, str]](dict)
        self._taken = defaultdict[str, set[str]](set)

    def text(self, text: str) -> str:
        return self.pseudonyms.scrubbed(text)[:_LONGEST_TEXT]

    def item_name(self, name: str) -> str:
        return self._distinct("items", name, _LONGEST_ITEM_NAME)

    def name(self, name: str) -> str:
        """Of a factor or a metric."""
        if name in RUN_FACTS or name in VALUE_FACTS:
            return name
        return self._distinct("names", name, _LONGEST_NAME)

    def unit(self, unit: str) -> str:
        return self._distinct("units", unit, None)

    def value(self, factor: str, value: JsonValue) -> JsonValue:
        text = text_of(value)
        if text in (UNSET, "") or factor == "origin":
            return value
        if factor in _IDENTITIES:
            kind = _IDENTITIES[factor]
            return ",".join(self.pseudonyms.of(kind, part) for part in _parts(factor, text))
        if factor in VALUE_FACTS:
            return self.name(text) if factor == "metric" else self.unit(text)
        if text in ("true", "false") or number_in(text) is not None:
            return value
        if factor not in self._asked:  # no table or figure shows it, so none of it need stay
            return self.pseudonyms.of("value", text)
        form = self._distinct("values", text, None)
        return value if form == text else form

    def _distinct(self, among: str, text: str, longest: int | None) -> str:
        forms, taken = self._forms[among], self._taken[among]
        if text not in forms:
            form = scrubbed = self.pseudonyms.scrubbed(text, is_name=among != "values")[:longest]
            fold = str.casefold if among == "items" else str
            count = 1
            while fold(form) in taken:
                count += 1
                suffix = f"-{count}"
                form = scrubbed[: longest and longest - len(suffix)] + suffix
            forms[text] = form
            taken.add(fold(form))
        return forms[text]


def _factors_asked(exhibit: Exhibit) -> list[str]:
    baseline = exhibit.baseline.where if exhibit.baseline else {}
    return [*exhibit.rows, *exhibit.columns, *exhibit.where, *baseline]


def _parts(factor: str, text: str) -> list[str]:
    return text.split(",") if factor in _ONE_FOR_EACH_BOARD else [text]


def _known_names(report: FrozenReport) -> dict[str, set[str]]:
    known = {"person": {report.author}, **{kind: set[str]() for kind in _IDENTITIES.values()}}
    for item in report.items:
        data = item.data
        known["person"] |= {each.owner for each in data.campaigns}
        known["person"] |= {each.by for each in data.exclusions}
        known["campaign"] |= {each.name for each in data.campaigns}
        known["image"] |= {each.name for each in data.images}
        known["digest"] |= {each.id for each in data.images}
        for factor, kind in _IDENTITIES.items():
            values = [
                *(r.factors.get(factor) for r in data.runs),
                *item.exhibit.where.get(factor, ()),
            ]
            texts = set(map(text_of, values)) - {UNSET, ""}
            known[kind] |= {part for text in texts for part in _parts(factor, text)}
    return known

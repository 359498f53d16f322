# SPDX-License-Identifier: Apache-2.0
"""From the command line's flags to the Python API's arguments, and from its complaints back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import boardyard
from boardyard.commands.exhibit_flags import ExhibitFlags
from boardyard.results.options import Options, exhibit_from
from boardyard.terminal import say
from boardyard_schemas.analysis.exhibits import Kind
from boardyard_schemas.problems import BadInputError, Problem

_FLAGS = {
    **{name: name.replace("_", "-") for name in Options.__annotations__},
    **{name: name for name in ("kind", "template", "reason", "description")},
    "format": "out",
    "metrics": "metric",
    "labels": "label",
    "references": "reference",
    "span_s": "span",
}


@contextmanager
def the_lab() -> Iterator["boardyard.Lab"]:
    with naming_flags(), boardyard.connect() as lab:
        yield lab


@contextmanager
def naming_flags() -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        if error.source:
            raise
        raise BadInputError(list(map(_at_its_flag, error.problems))) from error


class Request:
    """An exhibit as the flags ask for it. What can be checked with no lab is checked at once."""

    def __init__(self, flags: ExhibitFlags) -> None:
        self._flags = flags
        self._metrics = _names(flags.metrics or ())
        self._kind = cast(Kind, flags.kind or "table")
        with naming_flags():
            self._options = _options(flags)
            if self._is_new:
                exhibit_from({"kind": self._kind, "metrics": self._metrics}, self._options)

    @property
    def _is_new(self) -> bool:
        return bool(self._flags.metrics or self._flags.kind)

    def of(self, results: "boardyard.Results", *, otherwise: str = "") -> "boardyard.Display":
        """With no metric or kind, it is the default exhibit named, or `otherwise`, or the first."""
        if self._is_new:
            return results.figure(self._kind, *self._metrics, **self._options)
        if self._flags.name is None and otherwise and otherwise in results.defaults():
            return results.default(otherwise, **self._options)
        return results.default(self._flags.name, **self._options)


def results_of(lab: "boardyard.Lab", campaigns: Sequence[str] | None) -> "boardyard.Results":
    if not campaigns:
        raise BadInputError.at((), "No campaign is given.", "Give its id or its name.")
    return lab.results(*campaigns)


def _options(flags: ExhibitFlags) -> Options:
    where: dict[str, list[str]] = {}
    for factor, values in _pairs("where", flags.where, "env.LEVEL=1,6"):
        where.setdefault(factor, []).extend(_split(values))
    labels = [_label(text) for text in flags.labels or ()]
    read: dict[str, Any] = {
        "where": where,
        "baseline": dict(_pairs("baseline", flags.baseline, "env.METHOD=plain")),
        "better": dict(_pairs("better", flags.better, "accuracy=higher")),
        "labels": dict(labels),
        "references": [_reference(text) for text in flags.references or ()],
        "span_s": flags.span_s and _span(flags.span_s),
        **{name: getattr(flags, name) for name in ("mark_best", "log_x", "log_y", "wide")},
    }
    plain = (
        "name",
        "title",
        "statistic",
        "confidence",
        "relation",
        "decimals",
        "observed",
        "marker",
    )
    options = {name: value for name, value in read.items() if value}
    options |= {name: value for name in plain if (value := getattr(flags, name)) is not None}
    options |= {k: _names(v) for k, v in (("rows", flags.rows), ("columns", flags.columns)) if v}
    return cast(Options, options | ({"intervals": False} if flags.no_intervals else {}))


def _split(text: str, separator: str = ",") -> list[str]:
    """A backslash before the separator makes it part of the value."""
    pieces = re.split(rf"(?<!\\){separator}", text)
    return [piece.replace(f"\\{separator}", separator) for piece in pieces]


def _names(given: Sequence[str]) -> list[str]:
    return [name.strip() for text in given for name in _split(text) if name.strip()]


def _pairs(option: str, given: Sequence[str] | None, example: str) -> Iterator[tuple[str, str]]:
    for text in given or ():
        name, equals, value = text.partition("=")
        if not (name.strip() and equals):
            raise _unreadable(option, text, example)
        yield name.strip(), value


def _label(text: str) -> tuple[str, str]:
    *named, label = _split(text, "=")
    if not named:
        raise _unreadable("labels", text, "size=Size or env.METHOD=plain=Plain")
    return "=".join(named), label


def _reference(text: str) -> dict[str, object]:
    place, _, label = text.partition(":")
    axis, _, value = place.rpartition("=")
    try:
        return {"value": float(value), "axis": axis or "y", "label": label}
    except ValueError as error:
        raise _unreadable("references", text, "150, 150:deadline or x=4") from error


def _span(text: str) -> tuple[float, float]:
    try:
        start, end = map(float, text.split(":"))
    except ValueError as error:
        raise _unreadable("span_s", text, "-0.5:2") from error
    return start, end


def _unreadable(option: str, text: str, example: str) -> BadInputError:
    return BadInputError.at((option,), f"Cannot read '{text:.80}'.", f"Write it as {example}.")


def _at_its_flag(problem: Problem) -> Problem:
    path = problem.path[1:] if problem.path[:1] == ("exhibit",) else problem.path
    path = path[1:] if path[:2] == ("baseline", "relation") else path
    flag = _FLAGS.get(str(path[0])) if path else None
    return problem.model_copy(update={"path": (f"--{flag}",) if flag else path})


def warn_of_unfinished(lab: "boardyard.Lab", campaigns: list[str]) -> None:
    for campaign in map(lab.campaign, campaigns):
        if not campaign.state.ended:
            say(f"Campaign {campaign.id} is still {campaign.state}, so these results are partial.")

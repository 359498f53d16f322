# SPDX-License-Identifier: Apache-2.0
"""Whether one request is covered. The constraints are evaluated, so ranges play no part."""

import re
from collections.abc import Sequence

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.recordings.coverage.grid import Group, groups_of
from boardyard_schemas.recordings.coverage.models import RequestCoverage
from boardyard_schemas.recordings.coverage.plan import NO_PLAN, Plan
from boardyard_schemas.recordings.coverage.ranges import EVERYTHING, contains
from boardyard_schemas.recordings.coverage.scope import Scope
from boardyard_schemas.recordings.layout import ALL_BITS

_NUMBER = re.compile(r"0x[0-9a-f]{1,16}|[0-9]{1,20}")
_TRUTH = {"false": "0", "true": "1"}


def ask(text: str, scopes: Sequence[Scope], plan: Plan = NO_PLAN) -> RequestCoverage:
    """`text` is like `medium=sd write=0 blocks=8 sector=4096`."""
    words = _words(text)
    group = _group(groups_of(scopes, plan), words)
    request = _request(group, words)
    for scope in group.servers:
        if not scope.unmet(request):
            reason = f"It satisfies every constraint of {scope.link.name}."
            return RequestCoverage(
                state="covered", run=None, record=None, template=scope.link, reason=reason
            )
    for scope in group.servers:
        ranges = scope.region.ranges if scope.region else None
        if ranges and all(contains(ranges.get(n, EVERYTHING), request[n]) for n in group.axes):
            reason = f"{scope.link.name} requires {' and '.join(scope.unmet(request))}."
            return RequestCoverage(
                state="uncovered", run=None, record=None, template=scope.link, reason=reason
            )
    [status] = plan.statuses(group.properties, group.axes, [request])
    cell = " ".join(f"{name}={request[name]}" for name in group.axes) or "it"
    return RequestCoverage(**dict(status), template=None, reason=f"No template is for {cell}.")


def _refusal(message: str, fix: str) -> BadInputError:
    return BadInputError.at((), message, fix)


def _words(text: str) -> dict[str, str]:
    words: dict[str, str] = {}
    plain = re.sub(r"(?<=\d)[,_](?=\d)", "", re.sub(r"\s*=+\s*", "=", text))
    for word in plain.replace(",", " ").split():
        name, _, value = word.partition("=")
        if not (name and value):
            raise _refusal(f"{word!r:.60} is no NAME=VALUE.", "Write it as in blocks=8.")
        if name in words:
            raise _refusal(f"{name!r:.60} is given twice.", "Keep one.")
        words[name] = value
    return words


def _group(groups: Sequence[Group], words: dict[str, str]) -> Group:
    if not groups:
        raise _refusal("There is no template.", "Record one first.")
    for group in groups:
        if group.key in words and words[group.key] == group.value:
            return group
    if len(groups) == 1 and groups[0].key not in words:
        return groups[0]
    choices = " or ".join(f"{group.key}={group.value}" for group in groups if group.key)
    raise _refusal("The request names no medium or device that is here.", f"Give {choices}.")


def _request(group: Group, words: dict[str, str]) -> dict[str, int]:
    request = {}
    for name, value in words.items():
        if name == group.key:
            continue
        if name not in group.parameters:
            raise _refusal(f"No template has {name!r:.60}.", suggest(name, group.parameters))
        digits = _TRUTH.get(value.lower(), value.lower())
        number = int(digits, 16 if "x" in digits else 10) if _NUMBER.fullmatch(digits) else -1
        if not 0 <= number <= ALL_BITS:
            fix = "Give a whole number from 0, of at most 64 bits."
            raise _refusal(f"{name} cannot be {value!r:.60}.", fix)
        request[name] = number
    if missing := [name for name in group.parameters if name not in request]:
        raise _refusal("The request is not whole.", f"Give {' and '.join(missing)} too.")
    return request

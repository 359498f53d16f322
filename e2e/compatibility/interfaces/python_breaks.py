# SPDX-License-Identifier: Apache-2.0
"""What a change breaks, between two descriptions from `python_names`."""

import pydoc
from collections.abc import Iterator

from e2e.compatibility.interfaces.json_schemas import Json, sent_breaks

_BY_PLACE = ("positional_only", "positional_or_keyword")
_BY_NAME = ("positional_or_keyword", "keyword_only")
_NONE = "builtins.NoneType"


def breaks(old: Json, new: Json) -> Iterator[str]:
    return _Comparison(old["classes"], new["classes"]).members("", old["names"], new["names"])


class _Comparison:
    """Classes are paired by the way that leads to them, so they may move or be renamed."""

    def __init__(self, old_classes: Json, new_classes: Json) -> None:
        self._old, self._new = old_classes, new_classes
        self._seen: set[tuple[str, str]] = set()

    def members(self, owner: str, old: Json, new: Json) -> Iterator[str]:
        for name, was in old.items():
            if (now := new.get(name)) is None:
                yield f"{owner}{name}: it is gone"
            elif now["kind"] != was["kind"]:
                yield f"{owner}{name}: it is now a {now['kind']}"
            else:
                found = (*_call_breaks(was, now), *_type_breaks(was, now), *_class_breaks(was, now))
                yield from (f"{owner}{name}{each}" for each in found)
                yield from self._overrides(name, was, now)
                yield from self._classes(owner + name, was, now)

    def _classes(self, place: str, old: Json, new: Json) -> Iterator[str]:
        was, now = old.get("leads_to", []), new.get("leads_to", [])
        by_name = {_short(key): key for key in now}
        renamed = iter([key for key in now if _short(key) not in map(_short, was)])
        for key in was:
            if (heir := by_name.get(_short(key)) or next(renamed, None)) is None:
                yield f"{place}: it no longer gives a {_short(key)}"
            elif (key, heir) not in self._seen:
                self._seen.add((key, heir))
                yield from self.members(f"{_short(key)}.", self._old[key], self._new[heir])

    def _overrides(self, name: str, old: Json, new: Json) -> Iterator[str]:
        """A subclass's method would not take even an optional new argument."""
        if not old.get("abstract"):
            return
        was, now = self._old[old["leads_to"][0]], self._new[new["leads_to"][0]]
        for method in sorted(was.keys() & now.keys()):
            if len(now[method].get("parameters", ())) > len(was[method].get("parameters", ())):
                yield f"{name}.{method}: subclasses do not take its new parameter"


def _short(key: str) -> str:
    return key.partition(":")[2]


def _class_breaks(old: Json, new: Json) -> Iterator[str]:
    if old.get("value") != new.get("value"):
        yield f": its value is no longer {old.get('value')}"
    yield from (f": it is no longer a {b}" for b in old.get("bases", ()) if b not in new["bases"])
    for method in new.get("abstract", ()):
        if method not in old["abstract"]:
            yield f": subclasses must now have {method}"
    if "schema" in old:
        yield from sent_breaks(old["schema"], new.get("schema", {}))


def _call_breaks(old: Json, new: Json) -> Iterator[str]:
    was, now = old.get("parameters", []), new.get("parameters", [])
    heirs = [_heir(place, parameter, now) for place, parameter in enumerate(was)]
    for place, (parameter, heir) in enumerate(zip(was, heirs, strict=True)):
        name, kind = parameter["name"], parameter["kind"]
        if heir is None:
            yield f": its parameter {name} is gone"
        elif kind in _BY_PLACE and (heir["kind"] not in _BY_PLACE or now.index(heir) != place):
            yield f": {name} can no longer be given in its place"
        elif "default" in parameter and heir.get("default") != parameter["default"]:
            yield f": the default of {name} is no longer {parameter['default']}"
    for added in (parameter for parameter in now if parameter not in heirs):
        if "default" not in added and not added["kind"].startswith("var_"):
            yield f": it now requires {added['name']}"


def _heir(place: int, old: Json, parameters: list[Json]) -> Json:
    """The parameter that takes what a caller gave for `old`."""
    if old["kind"] in _BY_NAME:
        found = [it for it in parameters if it["name"] == old["name"] and it["kind"] in _BY_NAME]
    elif old["kind"] in _BY_PLACE:
        found = parameters[place : place + 1]
    else:
        found = [it for it in parameters if it["kind"] == old["kind"]]
    return found[0] if found else None


def _type_breaks(old: Json, new: Json) -> Iterator[str]:
    if (was := old.get("types", [_NONE])) == [_NONE]:  # nobody relies on getting nothing
        return
    for name in new.get("types", ()):
        if not any(_is_a(name, other) for other in was):
            yield f": it can now give {name.rpartition('.')[2].replace('ours', 'another class')}"


def _is_a(narrow: str, wide: str) -> bool:
    if wide in (narrow, "builtins.object"):
        return True
    inner, outer = pydoc.locate(narrow), pydoc.locate(wide)
    return isinstance(inner, type) and isinstance(outer, type) and issubclass(inner, outer)

# SPDX-License-Identifier: Apache-2.0
"""What a change to a JSON Schema breaks, for those who send such values or those who read them."""

from collections.abc import Iterator
from typing import Any, Literal

Json = Any
Side = Literal["sent", "read"]

_PROSE = ("description", "title", "summary", "examples")
_DATA = ("default", "const", "enum")
_BY_NAME = ("properties", "patternProperties", "$defs", "schemas", "paths", "responses")
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_RULES = ("pattern", "format", "multipleOf", "uniqueItems", "allOf", "not", "if")
_UNIONS = ("anyOf", "oneOf")
_ANYTHING: Json = {}


def without_prose(node: Json, *, by_name: bool = False) -> Json:
    """`by_name` says that the keys are someone's names, among which may be "title"."""
    if isinstance(node, list):
        return [without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    if by_name:
        return {name: without_prose(item) for name, item in node.items()}
    return {
        key: item if key in _DATA else without_prose(item, by_name=key in _BY_NAME)
        for key, item in node.items()
        if key not in _PROSE
    }


def sent_breaks(old: Json, new: Json) -> list[str]:
    """For a schema that stands alone, and that people write values of."""
    return Comparison(old, new, "sent").breaks(old, new)


class Comparison:
    """Follows references within two documents, so a renamed model is no break.

    Each break starts with the way to its place, such as `.runs[].state`.
    """

    def __init__(self, old_document: Json, new_document: Json, side: Side) -> None:
        self._old, self._new, self._side = old_document, new_document, side
        self._known: dict[tuple[int, int], list[str]] = {}

    def breaks(self, old: Json, new: Json) -> list[str]:
        pair = id(old), id(new)
        if pair not in self._known:
            self._known[pair] = []  # which ends a schema that holds itself
            self._known[pair] = [*self._default(old, new), *self._choices(old, new)]
        return self._known[pair]

    def _default(self, old: Json, new: Json) -> Iterator[str]:
        if self._side == "sent" and "default" in old and new.get("default", ...) != old["default"]:
            yield f": the default is no longer {old['default']!r}"

    def _choices(self, old: Json, new: Json) -> Iterator[str]:
        olds, news = list(_alternatives(old, self._old)), list(_alternatives(new, self._new))
        for was in olds:
            tried = [list(self._shape(was, now)) for now in news if self._may_stand_for(was, now)]
            if tried:
                yield from min(tried, key=len)
            elif self._side == "sent" or was.get("type") != "null":
                yield f": it can no longer be {was.get('type', 'anything')}"
        for now in news:
            if self._side == "read" and not any(_type_within(now, was) for was in olds):
                yield f": it can now be {now.get('type', 'anything')}"

    def _may_stand_for(self, old: Json, new: Json) -> bool:
        return _type_within(old, new) if self._side == "sent" else _type_within(new, old)

    def _shape(self, old: Json, new: Json) -> Iterator[str]:
        yield from self._values(old, new)
        yield from self._fields(old, new)
        yield from self._contents(old, new)
        if self._side == "sent":
            yield from _limits(old, new)
        elif "format" in old and old["format"] != new.get("format"):
            yield f": its format is no longer {old['format']}"

    def _values(self, old: Json, new: Json) -> Iterator[str]:
        was, now = ([each["const"]] if "const" in each else each.get("enum") for each in (old, new))
        if now is not None and was is not None:
            yield from (f": the value {value!r} is gone" for value in was if value not in now)
        elif now is not None and self._side == "sent":
            yield f": it now takes only {now}"

    def _fields(self, old: Json, new: Json) -> Iterator[str]:
        fields = new.get("properties", {})
        for name, field in old.get("properties", {}).items():
            if name in fields:
                yield from (f".{name}{found}" for found in self.breaks(field, fields[name]))
            else:
                yield f".{name}: it is gone"
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        if self._side == "sent":
            yield from (f".{name}: it is now required" for name in sorted(now - was))
        else:
            yield from (f".{name}: it may be absent" for name in sorted((was - now) & set(fields)))

    def _contents(self, old: Json, new: Json) -> Iterator[str]:
        for key, mark in (("items", "[]"), ("additionalProperties", "{}"), ("propertyNames", "{}")):
            was, now = (
                _ANYTHING if each.get(key, True) is True else each[key] for each in (old, new)
            )
            if now is False and was is not False and self._side == "sent":
                yield ": it takes no other keys now"
            elif was is not False and now is not False and (was or now):
                yield from (mark + found for found in self.breaks(was, now))
        for key in ("prefixItems", "patternProperties"):
            was, now = (_by_key(each.get(key, {})) for each in (old, new))
            for at in was:
                found = self.breaks(was[at], now[at]) if at in now else [": it is gone"]
                yield from (f"[{at}]{each}" for each in found)


def _by_key(schemas: Json) -> Json:
    return dict(enumerate(schemas)) if isinstance(schemas, list) else schemas


def _alternatives(schema: Json, document: Json) -> Iterator[Json]:
    """What stands beside a reference or a union holds for each of its alternatives."""
    beside = {key: item for key, item in schema.items() if key not in ("$ref", *_UNIONS)}
    if "$ref" in schema:
        target = document
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        inner = [target]
    else:
        inner = [each for key in _UNIONS for each in schema.get(key, ())]
    if not inner:
        yield schema
    for each in inner:
        yield from (found | beside for found in _alternatives(each, document))


def _type_within(narrow: Json, wide: Json) -> bool:
    types = narrow.get("type"), wide.get("type")
    return types[1] in (None, types[0]) or types == ("integer", "number")


def _limits(old: Json, new: Json) -> Iterator[str]:
    for key in (*_FLOORS, *_CEILINGS):
        sign = 1 if key in _FLOORS else -1
        was = old.get(key, old.get(f"exclusive{key.capitalize()}"))
        if key in new and (was is None or sign * new[key] > sign * was):
            yield f": its {key} is now {new[key]}"
    for key in _RULES:
        if key in new and new[key] != old.get(key) and new[key] != "multiline":  # a hint for forms
            yield f": its {key} is now {new[key]}"

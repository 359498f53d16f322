# SPDX-License-Identifier: Apache-2.0
"""Describes public Python names, and the classes that they lead to, as a program finds them."""

import dis
import inspect
import re
import types
import typing
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cached_property
from typing import Any

from e2e.compatibility.interfaces.json_schemas import Json, without_prose
from pydantic import BaseModel

_PUBLIC = re.compile(r"[^_].*|__(call|contains|enter|exit|getitem|iter|len)__")
_PYDANTICS_OWN = ("model_config", "model_post_init")


def describe(names: Mapping[str, object], package: str = "boardyard") -> Json:
    """`package` starts the name of each module whose classes are followed."""
    walk = _Walk(package)
    return {
        "names": {name: walk.export(value) for name, value in names.items()},
        "classes": walk.classes,
    }


class _Walk:
    def __init__(self, package: str) -> None:
        self._package = package
        self.classes: dict[str, Json] = {}

    def export(self, value: Any) -> Json:
        if inspect.isfunction(value):
            return self._function(value)
        if not inspect.isclass(value):
            return {"kind": "value", **self._gives(value if typing.get_origin(value) else None)}
        facts = {"kind": "class", **self._gives(value)}
        facts["bases"] = [
            base.__name__ for base in value.__mro__[1:] if issubclass(base, (BaseException, tuple))
        ]
        facts["abstract"] = sorted(getattr(value, "__abstractmethods__", ()))
        if issubclass(value, BaseModel):
            facts["schema"] = without_prose(value.model_json_schema())
        elif not issubclass(value, Enum) and not getattr(value, "_is_protocol", False):
            constructor = value.__new__ if issubclass(value, tuple) else value.__init__
            if inspect.isfunction(constructor):
                facts["parameters"] = _parameters(constructor)[1:]
        return facts

    def _function(self, function: Any) -> Json:
        returned = _hints(function).get("return")
        return {"kind": "function", "parameters": _parameters(function), **self._gives(returned)}

    def _gives(self, hint: Any) -> Json:
        """The types that it may have, and our classes anywhere in it, as in `list[Campaign]`."""
        if hint is None:
            return {}
        return {
            "types": sorted({self._type_name(each) for each in _alternatives(hint)}),
            "leads_to": list(dict.fromkeys(self._classes_in(hint))),
        }

    def _is_ours(self, cls: Any) -> bool:
        return inspect.isclass(cls) and cls.__module__.startswith(self._package)

    def _type_name(self, hint: Any) -> str:
        cls = typing.get_origin(hint) or hint
        if cls is Any or not inspect.isclass(cls):
            return "builtins.object"
        if self._is_ours(cls):
            return "ours"
        public = [part for part in cls.__module__.split(".") if not part.startswith("_")]
        return ".".join([*public, cls.__name__])

    def _classes_in(self, hint: Any) -> Iterator[str]:
        if self._is_ours(cls := typing.get_origin(hint) or hint):
            key = f"{cls.__module__}:{cls.__qualname__}"
            if key not in self.classes:
                self.classes[key] = {}
                self.classes[key].update(sorted(self._members(cls).items()))
            yield key
        for inner in typing.get_args(hint):
            yield from self._classes_in(inner)

    def _members(self, cls: Any) -> dict[str, Json]:
        if issubclass(cls, Enum):
            return {it.name: {"kind": "value", "value": repr(it.value)} for it in cls}
        members = {}
        for base in filter(self._is_ours, reversed(cls.__mro__)):
            hints = {n: h for n, h in _hints(base).items() if n in inspect.get_annotations(base)}
            for name in filter(_PUBLIC.fullmatch, [*_set_by_init(base), *vars(base), *hints]):
                members[name] = self._member(vars(base).get(name), hints.get(name))
        return {name: it for name, it in members.items() if name not in _PYDANTICS_OWN}

    def _member(self, value: Any, hint: Any) -> Json:
        if isinstance(value, classmethod | staticmethod):
            value = value.__func__
        if inspect.isfunction(value):
            return self._function(value)
        if isinstance(value, property | cached_property):
            hint = _hints(value.fget if isinstance(value, property) else value.func).get("return")
        return {"kind": "value", **self._gives(hint)}


def _hints(owner: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(owner)
    except NameError:  # of a name that is imported only for type checkers
        return inspect.get_annotations(owner)


def _alternatives(hint: Any) -> Iterator[Any]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        yield from (each for argument in arguments for each in _alternatives(argument))
    elif origin in (typing.Annotated, typing.ClassVar):
        yield from _alternatives(arguments[0])
    elif origin is typing.Literal:
        yield from map(type, arguments)
    else:
        yield hint


def _set_by_init(cls: type) -> list[str]:
    init = vars(cls).get("__init__")
    steps = dis.get_instructions(init) if inspect.isfunction(init) else ()
    return [step.argval for step in steps if step.opname == "STORE_ATTR"]


def _parameters(function: Any) -> list[Json]:
    return [
        {"name": each.name, "kind": each.kind.name.lower()}
        | ({} if each.default is each.empty else {"default": _stable_repr(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]


def _stable_repr(value: object) -> str:
    if isinstance(value, BaseModel):  # a field that is added later must not show
        return value.model_dump_json(exclude_defaults=True)
    text = repr(sorted(value) if isinstance(value, set | frozenset) else value)
    return re.sub(r" at 0x[0-9a-f]+", "", text)

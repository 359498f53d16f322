# SPDX-License-Identifier: Apache-2.0
"""The commands, with their flags and arguments, and what a change to them breaks."""

import json
from collections.abc import Iterator
from typing import Any

import typer
from e2e.compatibility.interfaces.json_schemas import Json

_TEXT = ("str", "path")


def describe(app: typer.Typer) -> Json:
    return dict(_commands("boardyard", typer.main.get_command(app)))


def _commands(name: str, command: Any) -> Iterator[tuple[str, Json]]:
    parameters: dict[str, Json] = {}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        # Nobody types an argument's name, so it goes by its place.
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
        parameters |= dict.fromkeys((*names, *each.secondary_opts), _parameter(each))
    yield name, parameters
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _parameter(parameter: Any) -> Json:
    choices = parameter.type_descriptor.choices
    plain_type = parameter.bare_type().removeprefix("list[").removesuffix("]").lower()
    facts = {
        "type": "str" if choices else plain_type,
        "values": 0 if getattr(parameter, "is_flag", False) else max(parameter.nargs, 1),
        "repeats": parameter.multiple or parameter.nargs < 0 or None,
        "required": parameter.required or None,
        "default": None if callable(parameter.default) else parameter.default,
        "choices": choices and [getattr(choice, "value", choice) for choice in choices],
        "min": parameter.min,
        "max": parameter.max,
        "envvar": parameter.envvar,
    }
    return json.loads(json.dumps({k: v for k, v in facts.items() if v is not None}, default=str))


def breaks(old: Json, new: Json) -> Iterator[str]:
    for command, parameters in old.items():
        if command not in new:
            yield f"{command}: it is gone"
            continue
        for name, was in parameters.items():
            now = new[command].get(name)
            found = _parameter_breaks(was, now) if now else ["it is gone"]
            yield from (f"{command}, {name}: {each}" for each in found)
        for name, now in new[command].items():
            if now.get("required") and not parameters.get(name, {}).get("required"):
                yield f"{command}, {name}: it is now required"


def _parameter_breaks(old: Json, new: Json) -> Iterator[str]:
    takes_more = new["type"] in _TEXT or (old["type"], new["type"]) == ("int", "float")
    if old["values"] != new["values"]:
        yield f"it now takes {new['values']} values"
    elif old["type"] != new["type"] and not takes_more:
        yield f"its type is now {new['type']}"
    optional = not old.get("required") and not new.get("required")
    if optional and old.get("default") != new.get("default"):
        yield f"the default is no longer {old.get('default')!r}"
    if old.get("repeats") and not new.get("repeats"):
        yield "it can no longer be repeated"
    if "envvar" in old and old["envvar"] != new.get("envvar"):
        yield f"it no longer reads {old['envvar']}"
    if "choices" in new and not ("choices" in old and set(old["choices"]) <= set(new["choices"])):
        yield f"it now takes only {new['choices']}"
    for bound, sign in (("min", 1), ("max", -1)):
        if bound in new and (bound not in old or sign * new[bound] > sign * old[bound]):
            yield f"its {bound} is now {new[bound]}"

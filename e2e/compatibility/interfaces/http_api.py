# SPDX-License-Identifier: Apache-2.0
"""What a change to the OpenAPI document breaks."""

import re
from collections.abc import Iterator

from e2e.compatibility.interfaces.json_schemas import Comparison, Json

_PATH_PARAMETER = re.compile(r"\{(\w+)\}")


def breaks(old: Json, new: Json) -> Iterator[str]:
    sent, read = Comparison(old, new, "sent"), Comparison(old, new, "read")
    now = _operations(new)
    for route, (path, was) in _operations(old).items():
        name = f"{route[0].upper()} {path}"
        if route not in now:
            yield f"{name}: it is gone"
            continue
        new_path, operation = now[route]
        found = (
            *_parameter_breaks(_parameters(path, was), _parameters(new_path, operation), sent),
            *_body_breaks(was.get("requestBody", {}), operation.get("requestBody", {}), sent),
            *_answer_breaks(was["responses"], operation["responses"], read),
        )
        yield from (f"{name}, {each}" for each in found)


def _operations(document: Json) -> dict[tuple[str, str], tuple[str, Json]]:
    """No client sends the name of a path's parameter, so that may change."""
    return {
        (method, _PATH_PARAMETER.sub("{}", path)): (path, operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def _parameters(path: str, operation: Json) -> dict[str, Json]:
    places = {name: f"part {at}" for at, name in enumerate(_PATH_PARAMETER.findall(path), 1)}
    return {
        f"{each['in']} {places[each['name']] if each['in'] == 'path' else each['name']}": each
        for each in operation.get("parameters", ())
    }


def _parameter_breaks(old: Json, new: Json, sent: Comparison) -> Iterator[str]:
    for name, was in old.items():
        found = sent.breaks(was["schema"], new[name]["schema"]) if name in new else [": it is gone"]
        yield from (name + each for each in found)
    for name, now in new.items():
        if now.get("required") and not old.get(name, {}).get("required"):
            yield f"{name}: it is now required"


def _body_breaks(old: Json, new: Json, sent: Comparison) -> Iterator[str]:
    if new.get("required") and not old.get("required"):
        yield "body: it is now required"
    yield from (f"body{each}" for each in _content_breaks(old, new, sent))


def _answer_breaks(old: Json, new: Json, read: Comparison) -> Iterator[str]:
    for status, was in old.items():
        if status in new:
            yield from (f"answer {status}{it}" for it in _content_breaks(was, new[status], read))
        elif status.startswith("2"):
            yield f"answer {status}: it is gone"


def _content_breaks(old: Json, new: Json, comparison: Comparison) -> Iterator[str]:
    for media_type, was in old.get("content", {}).items():
        if (now := new.get("content", {}).get(media_type)) is None:
            yield f": it can no longer be {media_type}"
        elif "schema" in was:
            yield from comparison.breaks(was["schema"], now.setdefault("schema", {}))

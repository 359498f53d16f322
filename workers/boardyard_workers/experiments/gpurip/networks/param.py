# SPDX-License-Identifier: Apache-2.0
"""ncnn's .param files, which list a network's layers and the blobs between them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from boardyard_schemas.problems import BadInputError, Problem
from boardyard_schemas.text_files import decode_text

MAX_BYTES = 1 << 20
_MAGIC = "7767517"
_MAX_NAME_BYTES = 255
_COUNT = re.compile(r"[0-9]{1,6}")
_WORD = re.compile(r'-?[0-9]+="[^"]*"|\S+')
_SETTING = re.compile(r'-?[0-9]+=("[^"\0]*"|[!-~]+)')
_EXPORT_AGAIN = "Export the model again."


class Layer(NamedTuple):
    kind: str
    name: str
    bottoms: tuple[str, ...]
    tops: tuple[str, ...]
    settings: tuple[str, ...] = ()
    """Each is KEY=VALUE."""


def text_of(layers: Sequence[Layer]) -> str:
    lines = [_MAGIC, f"{len(layers)} {sum(len(layer.tops) for layer in layers)}"]
    for kind, name, bottoms, tops, settings in layers:
        counts = f"{len(bottoms)} {len(tops)}"
        lines.append(" ".join([kind, name, counts, *bottoms, *tops, *settings]))
    return "\n".join(lines) + "\n"


def loose_ends(layers: Sequence[Layer]) -> list[str]:
    """The blobs that no layer reads, which are the outputs."""
    read = {blob for layer in layers for blob in layer.bottoms}
    return [blob for layer in layers for blob in layer.tops if blob not in read]


def read_layers(path: Path) -> list[Layer]:
    def fault(line: int | None, message: str, fix: str = _EXPORT_AGAIN) -> BadInputError:
        return BadInputError([Problem(line=line, message=message, fix=fix)], path.name)

    if path.stat().st_size > MAX_BYTES:
        fix = "Check that the .param and .bin files have not changed places."
        raise fault(None, f"It is larger than the limit of {MAX_BYTES:,} bytes.", fix)
    lines = decode_text(path.read_bytes()).splitlines()
    rows = [(n, words) for n, line in enumerate(lines, 1) if (words := _WORD.findall(line))]
    if len(rows) < 2 or rows[0][1] != [_MAGIC]:
        fix = "Give ncnn's .param file, which is text."
        raise fault(1, f"It does not begin with {_MAGIC} and a line of counts.", fix)
    layers: list[Layer] = []
    unread: set[str] = set()
    made: set[str] = set()
    for number, words in rows[2:]:
        try:
            layers.append(_layer(words))
            _connect(layers[-1], made, unread)
        except ValueError as error:
            raise fault(number, str(error)) from error
    number, (count, *_) = rows[1]
    if count != str(len(layers)):
        raise fault(number, f"It announces {count} layers, but has {len(layers)}.")
    return layers


def _layer(words: Sequence[str]) -> Layer:
    if len(words) < 4 or not all(map(_COUNT.fullmatch, words[2:4])):
        raise ValueError("A layer must begin with its type, its name and two counts of blobs.")
    middle = 4 + int(words[2])
    end = middle + int(words[3])
    if end == middle or end > len(words) or any("=" in blob for blob in words[4:end]):
        raise ValueError(f"The layer {words[1]} names too few blobs.")
    if any(len(word.encode()) > _MAX_NAME_BYTES or "\0" in word for word in words[:end]):
        raise ValueError(f"A name has a NUL, or more than {_MAX_NAME_BYTES} bytes.")
    bottoms, tops, settings = words[4:middle], words[middle:end], words[end:]
    for word in settings:
        if not _SETTING.fullmatch(word):
            raise ValueError(f"The layer {words[1]} has {word[:40]!r} where KEY=VALUE belongs.")
    return Layer(words[0], words[1], tuple(bottoms), tuple(tops), tuple(settings))


def _connect(layer: Layer, made: set[str], unread: set[str]) -> None:
    for blob in layer.bottoms:
        if blob not in made:
            raise ValueError(f"{layer.name} reads the blob {blob}, which no earlier layer makes.")
        if blob not in unread:
            raise ValueError(f"The blob {blob} is read twice, with no Split layer.")
        unread.remove(blob)
    for blob in layer.tops:
        if blob in made:
            raise ValueError(f"The blob {blob} is made twice.")
        made.add(blob)
        unread.add(blob)

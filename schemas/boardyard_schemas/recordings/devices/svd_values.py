# SPDX-License-Identifier: Apache-2.0
"""How CMSIS-SVD spells numbers, bit ranges, arrays and names."""

import re
import unicodedata
from itertools import product

from boardyard_schemas.recordings.devices.model import MAX_REGISTERS, MAX_TEXT
from boardyard_schemas.recordings.devices.svd_tree import Element, SvdError

_NUMBER = re.compile(r"\+?(?:0x([0-9a-f]{1,32})|(?:#|0b)([01]{1,64})|([0-9]{1,32})) ?([kmgt]?)")
_PATTERN = re.compile(r"\+?(?:#|0b)([01x]{1,64})")
_MAX_UNKNOWN_BITS = 8


def required(element: Element, tag: str) -> str:
    if not element.text(tag):
        raise SvdError(element.line, f"This <{element.tag}> has no <{tag}>.", "Add it.")
    return element.text(tag)


def refusal(element: Element, tag: str, expected: str) -> SvdError:
    text, line = element.properties[tag]
    return SvdError(line, f"<{tag}> is {text!r:.60}.", f"Give {expected}.")


def number(element: Element, tag: str, default: int | None = None) -> int:
    if default is not None and not element.text(tag):
        return default
    if found := _NUMBER.fullmatch(required(element, tag).lower()):
        hexadecimal, binary, decimal, scale = found.groups()
        value = int(hexadecimal or binary or decimal, 16 if hexadecimal else 2 if binary else 10)
        value <<= 10 * " kmgt".index(scale or " ")
        if value < 2**64:
            return value
    raise refusal(element, tag, "a number of at most 64 bits, such as 16, 0x10 or #10000")


def matching_values(element: Element) -> list[int]:
    """What an enumeratedValue stands for. In binary, x is either digit."""
    found = _PATTERN.fullmatch(element.text("value").lower())
    if not found:
        return [number(element, "value")] if element.text("value") else []
    if found[1].count("x") > _MAX_UNKNOWN_BITS:
        return []
    choices = ("01" if digit == "x" else digit for digit in found[1])
    return [int("".join(digits), 2) for digits in product(*choices)]


def bit_range(element: Element) -> tuple[int, int]:
    """A field's lowest bit, and its width."""
    if element.text("bitRange"):
        found = re.fullmatch(r"\[ ?([0-9]{1,3}) ?: ?([0-9]{1,3}) ?\]", element.text("bitRange"))
        if not found:
            raise refusal(element, "bitRange", "its highest and lowest bits, as in [7:4]")
        ends = int(found[1]), int(found[2])
    elif element.text("lsb") or element.text("msb"):
        ends = number(element, "lsb"), number(element, "msb")
    else:
        return number(element, "bitOffset"), number(element, "bitWidth", 1)
    return min(ends), max(ends) - min(ends) + 1


def count(element: Element) -> int:
    """How many of it there are. A name without %s is one, even if it inherits a <dim>."""
    if "%s" not in required(element, "name"):
        return 1
    if not 1 <= (dim := number(element, "dim")) <= MAX_REGISTERS:
        raise refusal(element, "dim", f"a count from 1 to {MAX_REGISTERS:,}")
    return dim


def repeats(element: Element) -> list[tuple[str, int]]:
    """The name of each, and its distance from the first."""
    name = required(element, "name").replace("[%s]", "%s")
    if "%s" not in name:
        return [(identifier(name), 0)]
    step = number(element, "dimIncrement")
    labels = _labels(element, count(element))
    return [(identifier(name[:200].replace("%s", at)), n * step) for n, at in enumerate(labels)]


def _labels(element: Element, dim: int) -> list[str]:
    given = element.text("dimIndex").replace(" ", "") or f"0-{dim - 1}"
    if found := re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", given):
        labels = [str(n) for n in range(int(found[1]), int(found[2]) + 1)[: dim + 1]]
    elif re.fullmatch(r"[A-Z]-[A-Z]", given):
        labels = [chr(code) for code in range(ord(given[0]), ord(given[2]) + 1)]
    else:
        labels = [label[:40] for label in given.split(",")]
    if len(labels) != dim:
        raise refusal(element, "dimIndex", f"as many indexes as <dim> says, {dim}")
    return labels


def identifier(name: str) -> str:
    """Without brackets or accents, and with _ for whatever else a name cannot hold."""
    plain = re.sub(r"[\[\]\u0300-\u036f]", "", unicodedata.normalize("NFKD", name[:200]))
    return re.sub(r"[^A-Za-z0-9_]+", "_", plain)[:100] or "_"


def prose(text: str) -> str:
    """One printable line, cut to length. Vendors write line breaks as a backslash and an n."""
    line = " ".join(re.sub(r"\\n|[\x00-\x1f\x7f-\x9f]", " ", text[: 2 * MAX_TEXT]).split())
    return line if len(line) <= MAX_TEXT else line[: MAX_TEXT - 1] + "…"


class Namer:
    """Tells apart things that a file gives one name."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unique(self, name: str, scope: str = "") -> str:
        chosen = name
        while f"{scope}.{chosen}" in self._uses:
            self._uses[f"{scope}.{name}"] += 1
            chosen = f"{name}_{self._uses[f'{scope}.{name}']}"
        self._uses[f"{scope}.{chosen}"] = 1
        return chosen

# SPDX-License-Identifier: Apache-2.0
"""The elements of a CMSIS-SVD file, each with its line, and what `derivedFrom` gives them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

MAX_ELEMENTS = 2_000_000
MAX_DEPTH = 40
MAX_DERIVATIONS = 16
_MAX_INHERITED = 1_000_000
_MAX_PROPERTY = 20_000

_MEMBERS = {
    "device": {"peripheral"},
    "peripheral": {"addressBlock", "cluster", "register"},
    "cluster": {"cluster", "register"},
    "register": {"field"},
    "field": {"enumeratedValues"},
    "enumeratedValues": {"enumeratedValue"},
}
_WRAPPERS = {"peripherals", "registers", "fields"}
_BIT_SPELLINGS = ({"bitRange"}, {"lsb", "msb"}, {"bitOffset", "bitWidth"})
_PROPERTIES = {
    *("name", "description", "size", "access", "readAction", "value", "addressUnitBits"),
    *("baseAddress", "addressOffset", "offset", "dim", "dimIncrement", "dimIndex"),
    *("alternateRegister", "alternateGroup", "alternateCluster"),
}.union(*_BIT_SPELLINGS)


class SvdError(Exception):
    def __init__(self, line: int, message: str, fix: str) -> None:
        super().__init__(message)
        self.line, self.message, self.fix = line, message, fix


class Property(NamedTuple):
    text: str
    line: int


@dataclass(eq=False)
class Element:
    tag: str
    line: int
    parent: "Element | None" = field(default=None, repr=False)
    derived_from: str | None = None
    properties: dict[str, Property] = field(default_factory=dict)
    members: list["Element"] = field(default_factory=list)

    def text(self, tag: str) -> str:
        return self.properties[tag].text if tag in self.properties else ""

    @cached_property
    def by_name(self) -> dict[str, "Element"]:
        return {member.text("name"): member for member in reversed(self.members)}

    @cached_property
    def value_sets(self) -> dict[str, "Element"]:
        """The named enumeratedValues anywhere within it."""
        found = {self.text("name"): self} if self.tag == "enumeratedValues" else {}
        for member in reversed(self.members if not found else []):
            found |= member.value_sets
        return found


class _TreeBuilder(ContentHandler):
    """Keeps only the elements that a register map needs."""

    def __init__(self, locator: Locator) -> None:
        super().__init__()
        self.root = Element("device", 1)
        self._position = locator
        self._open: list[Element | None] = []
        self._text: list[str] = []
        self._count = 0

    @property
    def line(self) -> int:
        return self._position.getLineNumber() or 1

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        self._count += 1
        if self._count > MAX_ELEMENTS or len(self._open) >= MAX_DEPTH:
            message = f"It has more than {MAX_ELEMENTS:,} elements, or {MAX_DEPTH} levels."
            raise SvdError(self.line, message, "Keep only the peripherals that you need.")
        self._text.clear()
        self._open.append(self._element(name, attrs))

    def _element(self, name: str, attrs: AttributesImpl) -> Element | None:
        if not self._open:
            if name != "device":
                message = f"It begins with <{name:.40}>, where CMSIS-SVD has <device>."
                raise SvdError(self.line, message, "Give the chip's .svd file.")
            self.root.line = self.line
            return self.root
        parent = self._open[-1]
        if parent is None or name in _WRAPPERS:
            return parent
        if name not in _MEMBERS.get(parent.tag, ()):
            return None
        element = Element(name, self.line, parent, attrs.get("derivedFrom", "").strip() or None)
        parent.members.append(element)
        return element

    def characters(self, content: str) -> None:
        self._text.append(content)

    def endElement(self, name: str) -> None:  # noqa: N802
        self._open.pop()
        if name in _PROPERTIES and self._open and (owner := self._open[-1]):
            text = " ".join("".join(self._text).strip()[:_MAX_PROPERTY].split())
            if text:
                owner.properties[name] = Property(text, self.line)
        self._text.clear()


def parse(text: str) -> Element:
    parser = create_parser()
    builder = _TreeBuilder(parser)
    parser.setContentHandler(builder)
    # XML allows nothing before its declaration, so blank lines move behind it.
    body = text.lstrip()
    end = body.find("?>") + 2 if body.startswith("<?xml") and "?>" in body else 0
    try:
        parser.feed(body[:end] + text[: len(text) - len(body)].replace("\xa0", " ") + body[end:])
        parser.close()
    except SAXParseException as error:
        message = f"This is not valid XML: {error.getMessage()}."
        raise SvdError(error.getLineNumber() or 1, message, "Check that it is whole.") from error
    except DefusedXmlException as error:
        message = "It declares entities or refers to another file."
        raise SvdError(builder.line, message, "Remove its DOCTYPE.") from error
    return builder.root


class Derivations:
    """Completes elements from those that they are derived from."""

    def __init__(self) -> None:
        self._done: dict[Element, Element] = {}
        self._pending: list[Element] = []
        self._inherited = 0

    def complete(self, element: Element) -> Element:
        if element.derived_from is None:
            return element
        if element not in self._done:
            if element in self._pending or len(self._pending) >= MAX_DERIVATIONS:
                message = f"derivedFrom leads in a circle, or past {MAX_DERIVATIONS} steps."
                raise SvdError(element.line, message, "Derive it from one that is written out.")
            self._pending.append(element)
            base = self.complete(self._base(element, element.derived_from))
            self._pending.pop()
            properties = _inheritable(base, element) | element.properties
            members = self._members(base, element)
            self._done[element] = Element(
                element.tag, element.line, element.parent, None, properties, members
            )
        return self._done[element]

    def _base(self, element: Element, path: str) -> Element:
        """Looks from the element's own scope outwards."""
        steps = path.split(".", MAX_DEPTH)
        scope = element.parent
        while scope:
            found = self._descend(scope, steps) or (
                scope.value_sets.get(path) if element.tag == "enumeratedValues" else None
            )
            if found and found is not element and found.tag == element.tag:
                return found
            scope = scope.parent
        message = f"derivedFrom names {path!r:.80}, and there is no such <{element.tag}>."
        raise SvdError(element.line, message, "Give its whole path, as in UART0.CTRL.ENABLE.")

    def _descend(self, scope: Element, steps: list[str]) -> Element | None:
        for step in steps:
            found = scope.by_name.get(step) or self.complete(scope).by_name.get(step)
            if found is None:
                return None
            scope = found
        return scope

    def _members(self, base: Element, own: Element) -> list[Element]:
        """A peripheral or cluster adds to its base's registers. Fields and values replace."""
        if not own.members or own.tag not in ("peripheral", "cluster"):
            return own.members or base.members
        self._inherited += len(base.members)
        if self._inherited > _MAX_INHERITED:
            message = f"More than {_MAX_INHERITED:,} elements are inherited."
            raise SvdError(own.line, message, "Keep only the peripherals that you need.")
        return own.members + [each for each in base.members if each.text("name") not in own.by_name]


def _inheritable(base: Element, own: Element) -> dict[str, Property]:
    """Leaves out bits that the base spells in another way than the derived field does."""
    used = [spelling for spelling in _BIT_SPELLINGS if spelling & own.properties.keys()]
    others = {tag for each in _BIT_SPELLINGS if used and each not in used for tag in each}
    return {tag: given for tag, given in base.properties.items() if tag not in others}

# SPDX-License-Identifier: Apache-2.0
"""Reads YAML that people wrote, and remembers each field's line for error messages."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from boardyard_schemas.problems import BadInputError, FieldPath, Problem, problems_of
from boardyard_schemas.text_files import decode_text, read_start

MAX_BYTES = 256 * 1024
MAX_VALUES = 100_000
MAX_DEPTH = 40

_M = TypeVar("_M", bound=BaseModel)
# Text copied from a web page has no-break spaces in its indentation and after its keys.
_PASTED_SPACES = re.compile(r"^[ \xa0]*(-[ \xa0]+)*([\w.-]+:\xa0)?", re.MULTILINE)
_YAML_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {"str", "int", "float", "bool", "null", "seq", "map", "merge", "timestamp", "value"}


def load_model(path: Path, model: type[_M]) -> _M:
    return YamlDocument.read(path).validate(model)


class YamlDocument:
    """A YAML 1.2 document of plain values: what JSON can hold, and nothing else."""

    def __init__(self, text: str, source: str | None = None) -> None:
        self.source = source
        self._lines: dict[FieldPath, int] = {}
        if len(text) > MAX_BYTES:
            raise self._too_large()
        text = _PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), text)
        try:
            self.data = self._parse(text)
        except YAMLError as error:
            raise BadInputError([_syntax_problem(error, text)], source) from error
        except RecursionError as error:
            raise self._too_large() from error

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(decode_text(read_start(path, 2 * MAX_BYTES + 4)), str(path))

    def validate(self, model: type[_M]) -> _M:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            raise self.locate(problems_of(error, model)) from error

    def locate(self, problems: Iterable[Problem]) -> BadInputError:
        """The error for these problems, each with the line of its field or nearest parent."""
        located = [p.model_copy(update={"line": self._line_of(p.path)}) for p in problems]
        return BadInputError(sorted(located, key=lambda problem: problem.line or 0), self.source)

    def _line_of(self, path: FieldPath) -> int:
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def _parse(self, text: str) -> Any:
        yaml = YAML(typ="safe", pure=True)
        root = yaml.compose(text)
        if root is None:
            raise self._refuse((), "The file is empty.", "Write 'key: value' lines in it.")
        self._lines[()] = root.start_mark.line + 1
        self._survey(root, (), yaml.constructor)
        return yaml.constructor.construct_document(root)

    def _survey(self, node: Node, path: FieldPath, constructor: SafeConstructor) -> None:
        """Notes lines and checks values. Aliases count each time, so none can blow up later."""
        if len(self._lines) > MAX_VALUES or len(path) > MAX_DEPTH:
            raise self._too_large()
        if str(node.tag).removeprefix(_YAML_TAG) not in _PLAIN_TAGS:
            raise self._refuse(path, f"The tag {node.tag} is not known.", "Quote the value.")
        children: list[tuple[str | int, Node, Node]] = []
        if isinstance(node, MappingNode):
            children = [(self._key_text(key, path), key, value) for key, value in node.value]
        elif isinstance(node, SequenceNode):
            children = [(position, item, item) for position, item in enumerate(node.value)]
        else:
            self._check_scalar(node, path, constructor)
        for step, anchor, child in children:
            if (*path, step) in self._lines:
                self._lines[*path, step] = anchor.start_mark.line + 1
                raise self._refuse((*path, step), "This key is given twice.", "Remove one.")
            self._lines[*path, step] = anchor.start_mark.line + 1
            self._survey(child, (*path, step), constructor)

    def _key_text(self, key: Node, path: FieldPath) -> str:
        if not isinstance(key, ScalarNode):
            raise self._refuse(path, "A key here is not plain text.", "Quote the value.")
        if key.tag != f"{_YAML_TAG}merge":
            key.tag = f"{_YAML_TAG}str"
        return str(key.value)

    def _check_scalar(self, node: Node, path: FieldPath, constructor: SafeConstructor) -> None:
        if str(node.tag).removeprefix(_YAML_TAG) in ("timestamp", "value", "merge"):
            node.tag = f"{_YAML_TAG}str"
        try:
            value = constructor.construct_non_recursive_object(node)
            if isinstance(value, str):
                value.encode()
        except (ValueError, LookupError) as error:
            raise self._refuse(path, "This value cannot be read.", "Correct it.") from error
        if isinstance(value, float) and not math.isfinite(value):
            raise self._refuse(path, "This is not a finite number.", "Correct or quote it.")

    def _refuse(self, path: FieldPath, message: str, fix: str) -> BadInputError:
        return self.locate([Problem(path=path, message=message, fix=fix)])

    def _too_large(self) -> BadInputError:
        limits = f"{MAX_BYTES // 1024} KiB, {MAX_VALUES:,} values or {MAX_DEPTH} levels"
        fix = "Move bulky data into files of its own."
        return BadInputError.at((), f"It is larger than {limits}.", fix, self.source)


def _syntax_problem(error: YAMLError, text: str) -> Problem:
    if isinstance(error, ReaderError):
        line = text.count("\n", 0, error.position) + 1
        return Problem(line=line, message="This is not text.", fix="Save it as UTF-8 YAML.")
    if not isinstance(error, MarkedYAMLError) or error.problem_mark is None:
        return Problem(message=f"This is not valid YAML: {error}.", fix="Correct it.")
    mark, fault = error.problem_mark, str(error.problem)
    fix = "Check the indentation, and quote any value that holds ': ' or '#'."
    if "\\t" in fault:
        fix = "Indent with spaces, not tabs."
    elif isinstance(error, DuplicateKeyError):
        fix = "Remove one of the keys."
    elif error.context_mark and ("flow" in str(error.context) or "quoted" in str(error.context)):
        mark, fix = error.context_mark, "Close the bracket or quote that opens on this line."
    return Problem(line=mark.line + 1, message=f"This is not valid YAML: {fault}.", fix=fix)

# SPDX-License-Identifier: Apache-2.0
"""Adds a board to an inventory that people also edit, and keeps their comments."""

import io
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from boardyard_lab.inventory import BoardDescription, Inventory
from boardyard_schemas.drafts import drafting
from boardyard_schemas.problems import BadInputError, FieldPath, Problem, problems_of
from boardyard_schemas.text_files import decode_text
from boardyard_schemas.yaml_files import YamlDocument, load_model

_BY_HAND = "Write it into the inventory by hand."


def add_board(description: Mapping[str, Any], inventory: Path, start_from: Path) -> None:
    """For a description from another machine. An inventory that is missing starts as a copy."""
    if refused := list(_reaching_into_the_host(description)):
        fault = "This would use the lab host's files or instruments."
        raise BadInputError([Problem(path=path, message=fault, fix=_BY_HAND) for path in refused])
    try:
        board = BoardDescription.model_validate(dict(description))
    except ValidationError as error:
        raise BadInputError(problems_of(error, BoardDescription)) from error
    source = inventory if inventory.exists() else start_from
    try:
        before = load_model(source, Inventory).boards
        text = _with_entry(decode_text(source.read_bytes()), description)
        if YamlDocument(text).validate(Inventory).boards != [*before, board]:
            raise BadInputError.at((), f"Editing {source} would change other boards.", _BY_HAND)
        _replace(inventory.resolve(), text)
    except BadInputError as error:
        if error.source is None:
            whole = {"path": (), "line": None}
            raise BadInputError([it.model_copy(update=whole) for it in error.problems]) from error
        raise BadInputError.at((), str(error), "Mend that first.") from error
    except (OSError, YAMLError) as error:
        raise BadInputError.at((), f"{inventory} cannot be edited: {error}.", _BY_HAND) from error


def _reaching_into_the_host(description: Mapping[str, Any]) -> Iterator[FieldPath]:
    """An environment file runs Python there, which not even a lab's admin may otherwise do."""
    if "environment" in description:
        yield ("environment",)
    if description.get("meter") not in (None, {"type": "virtual"}):
        yield ("meter",)
    if isinstance(flashing := description.get("flashing"), dict) and "tftp_dir" in flashing:
        yield ("flashing", "tftp_dir")


def _with_entry(text: str, description: Mapping[str, Any]) -> str:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    document = yaml.load(text.replace("\r\n", "\n"))
    document["boards"].append(dict(description))
    yaml.dump(document, edited := io.StringIO())
    return edited.getvalue()


def _replace(path: Path, text: str) -> None:
    with drafting(path) as edited:
        with edited.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, edited)  # it may hold passwords

# SPDX-License-Identifier: Apache-2.0
"""The part of a bundle that programs read: bundle.json, each item's runs, and the checksums."""

from datetime import datetime
from typing import Annotated, Final, Literal

from pydantic import Field

from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.reports import MAX_ITEMS, Description, Template
from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Title

FORMAT: Final = "boardyard-bundle"
VERSION: Final = 1
MANIFEST = "bundle.json"
CHECKSUMS = "SHA256SUMS"


class Entry(Model):
    name: Name
    exhibit: Exhibit
    frozen_at: datetime

    @property
    def data_path(self) -> str:
        return f"data/{self.name}/frozen.json"


class Manifest(Model):
    format: Literal["boardyard-bundle"]
    version: Literal[1]
    name: Title
    description: Description
    author: str
    template: Template
    anonymous: bool
    items: Annotated[tuple[Entry, ...], Field(max_length=MAX_ITEMS)]

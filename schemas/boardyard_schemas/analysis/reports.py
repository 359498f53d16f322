# SPDX-License-Identifier: Apache-2.0
"""A report with its data: what is exported, and what a bundle carries to another lab."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Title

MAX_ITEMS = 200

Template = Literal["acm", "ieee", "usenix"]
Format = Literal["tex", "pdf", "svg", "png", "csv", "parquet", "json"]
Description = Annotated[str, Field(max_length=2000)]


class FrozenItem(Model):
    name: Name
    """It names the item's files, its LaTeX label and its macros."""
    exhibit: Exhibit
    data: Dataset
    frozen_at: datetime


class FrozenReport(Model):
    name: Title
    description: Description = ""
    author: str
    items: Annotated[tuple[FrozenItem, ...], Field(max_length=MAX_ITEMS)]

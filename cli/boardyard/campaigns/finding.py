# SPDX-License-Identifier: Apache-2.0
"""Finds a campaign, or a report, by its id or its name."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from boardyard_schemas.campaigns.status import Campaign
from boardyard_schemas.client import Client
from boardyard_schemas.listings import Page
from boardyard_schemas.problems import BadInputError, suggest


class _Listed(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


_T = TypeVar("_T")
_L = TypeVar("_L", bound=_Listed)


def find_campaign(client: Client, id_or_name: str) -> Campaign:
    return newest_named("campaign", id_or_name, every(client, "/campaigns", Page[Campaign]))


def newest_named(noun: str, id_or_name: int | str, listed: Iterable[_L]) -> _L:
    """A name means the newest of that name."""
    newest_first = sorted(listed, key=lambda each: -each.id)
    matches = [each for each in newest_first if str(each.id) == str(id_or_name)]
    matches += [each for each in newest_first if each.name == id_or_name]
    if not matches:
        names = {each.name for each in newest_first}
        fix = suggest(str(id_or_name), names) if names else "This lab has none yet."
        raise BadInputError.at((), f"There is no {noun} '{id_or_name}'.", fix)
    return matches[0]


def every(client: Client, path: str, page: type[Page[_T]], **query: int) -> Iterator[_T]:
    offset = 0
    while items := client.get(path, page, offset=offset, limit=1000, **query).items:
        yield from items
        offset += len(items)

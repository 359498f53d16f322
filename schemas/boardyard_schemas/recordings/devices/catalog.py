# SPDX-License-Identifier: Apache-2.0
"""The devices that have register maps: those built in, and a user's own."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.devices.shorthand import expand
from boardyard_schemas.yaml_files import YamlDocument

_BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("maps").glob("*.yaml"))}


@cache
def _built_in(name: str) -> Device:
    return expand(YamlDocument.read(_BUILT_IN[name]))


class Catalog:
    """A built-in map is read when it is first asked for. An extra one of its name replaces it."""

    def __init__(self, extra: Iterable[Device] = ()) -> None:
        self._extra = {device.name: device for device in extra}

    def names(self) -> list[str]:
        return list(_BUILT_IN | self._extra)

    def get(self, name: str) -> Device | None:
        if name in self._extra:
            return self._extra[name]
        return _built_in(name) if name in _BUILT_IN else None

    def require(self, name: str) -> Device:
        device = self.get(name)
        if device is None:
            message = f"There is no register map for the device {name!r}."
            raise BadInputError.at((), message, suggest(name, self.names()))
        return device

    def all(self) -> list[Device]:
        return [self.require(name) for name in self.names()]

    def is_built_in(self, name: str) -> bool:
        return name in _BUILT_IN

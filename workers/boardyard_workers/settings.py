# SPDX-License-Identifier: Apache-2.0
"""A lab host's settings, each read from an environment variable: BOARDYARD_ and its name."""

import socket
from pathlib import Path
from typing import Any

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from boardyard_lab.inventory import default_inventory
from boardyard_schemas.client import Client
from boardyard_schemas.home import default_home
from boardyard_schemas.names import Name

_OWN_INVENTORY = "boards.yaml"


def _inventory_in(settings: dict[str, Any]) -> Path:
    own: Path = settings["home"] / _OWN_INVENTORY
    return own if own.exists() else default_inventory()


class HostSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BOARDYARD_", env_ignore_empty=True)

    home: Path = Field(default_factory=default_home)
    host: Name = Field(default_factory=socket.gethostname)
    """This host's name in the lab, which is also its labgrid exporter's."""
    inventory: Path = Field(default_factory=_inventory_in)
    coordinator: str = "127.0.0.1:20408"
    reserve_bytes: int = Field(256 << 20, ge=0)
    """With less free on its disk, the host's boards take no work."""

    @property
    def editable_inventory(self) -> Path:
        """Never the shipped one, which an upgrade replaces. It need not exist yet."""
        return (
            self.inventory if "inventory" in self.model_fields_set else self.home / _OWN_INVENTORY
        )

    @property
    def state_dir(self) -> Path:
        """Shared by the host's worker, agent and virtual-board daemon. It holds no results."""
        return self.home / "host"


class WorkerSettings(HostSettings):
    url: str
    worker_token: SecretStr

    def client(self) -> Client:
        return Client(self.url, self.worker_token.get_secret_value())

# SPDX-License-Identifier: Apache-2.0
"""The backend's settings, each read from an environment variable: BOARDYARD_ and its name."""

from datetime import timedelta
from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL

from boardyard_backend.store.engines import open_engine
from boardyard_schemas.home import default_home
from boardyard_schemas.traces.importing.models import MAX_UNPACKED_BYTES


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BOARDYARD_", env_ignore_empty=True)

    home: Path = Field(default_factory=default_home)
    database_url: str | None = None
    """An SQLAlchemy URL; by default, SQLite in the data folder."""
    broker_url: str | None = None
    """Redis. Without it, results can be read but nothing runs."""
    influx_url: str | None = None
    admin_token: SecretStr | None = Field(None, min_length=20)
    worker_token: SecretStr | None = Field(None, min_length=20)
    lease_s: float = Field(30, gt=0)
    """How long a lease outlives its last heartbeat."""
    health_check_hours: float = Field(24, gt=0, le=100_000)
    """A board on which nothing has worked for this long is checked."""
    max_upload_bytes: int = Field(8 << 30, gt=0)
    max_unpacked_bytes: int = Field(MAX_UNPACKED_BYTES, gt=0)
    """The most that an imported file may unpack to."""
    reserve_bytes: int = Field(256 << 20, ge=0)
    """What uploads, imports and streams leave free on the disk, for the database."""
    upload_grace_s: float = Field(3600, ge=0, le=365 * 24 * 3600)
    """How long clean-up spares a blob that has been uploaded or asked for."""

    @property
    def database(self) -> str | URL:
        sqlite = URL.create("sqlite", database=str(self.home / "boardyard.sqlite"))
        return self.database_url or sqlite

    @property
    def sqlite_file(self) -> Path | None:
        url = open_engine(self.database).url  # which refuses a bad one in plain words
        return Path(url.database or "") if url.get_backend_name() == "sqlite" else None

    @property
    def blob_dir(self) -> Path:
        return self.home / "blobs"

    @property
    def stream_dir(self) -> Path:
        return self.home / "streams"

    @property
    def signing_key_file(self) -> Path:
        return self.home / "signing-key.pem"

    @property
    def health_check_period(self) -> timedelta:
        return timedelta(hours=self.health_check_hours)

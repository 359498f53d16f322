# SPDX-License-Identifier: Apache-2.0
"""The table of register maps that people have added."""

from __future__ import annotations

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document
from boardyard_backend.store.rows import CreatedAt, Row
from boardyard_schemas.recordings.devices.model import Device


class DeviceRow(Row):
    __tablename__ = "devices"
    name: Mapped[str] = mapped_column(primary_key=True)
    device: Mapped[Device] = mapped_column(Document(Device), deferred=True)
    importer_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    importer: Mapped[UserRow] = relationship(lazy="joined")

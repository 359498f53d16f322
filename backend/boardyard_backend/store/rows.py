# SPDX-License-Identifier: Apache-2.0
"""What all tables share."""

from __future__ import annotations

import enum
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal

from sqlalchemy import JSON, Enum, MetaData
from sqlalchemy.orm import DeclarativeBase, mapped_column

from boardyard_backend.store.columns import UtcDateTime, now
from boardyard_schemas.accounts import Role
from boardyard_schemas.base import Origin
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.runs import RunState

Key = Annotated[int, mapped_column(primary_key=True)]
CreatedAt = Annotated[datetime, mapped_column(default=now)]


def _text_enum(base: type[enum.Enum]) -> Enum:
    return Enum(base, native_enum=False, length=20, values_callable=lambda e: [m.value for m in e])


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: UtcDateTime,
        dict[str, Any]: JSON,
        dict[str, str]: JSON,
        Literal: Enum(enum.Enum, native_enum=False, length=20),
        **{states: _text_enum(states) for states in (Role, Origin, RunState, CampaignState)},
    }

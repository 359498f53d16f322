# SPDX-License-Identifier: Apache-2.0
"""The base of every shared model, and the origin that travels with every number."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """Immutable, and strict about unknown fields so that a typo is never dropped in silence."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Origin(StrEnum):
    """Where a number came from. Numbers of different origins are never averaged together."""

    MEASURED = "measured"
    EMULATED = "emulated"
    MODELLED = "modelled"
    IMPORTED = "imported"

# SPDX-License-Identifier: Apache-2.0
"""A value's bit fields."""

from boardyard_schemas.recordings.devices.model import Register
from boardyard_schemas.recordings.models import FieldValue


def decode(register: Register | None, value: int) -> list[FieldValue]:
    """From the highest bit down, as data sheets draw them."""
    fields = sorted(register.fields, key=lambda field: -field.low) if register else []
    return [
        FieldValue(
            name=field.name,
            high=field.low + field.width - 1,
            low=field.low,
            value=hex((value & field.mask) >> field.low),
            meaning=field.values.get((value & field.mask) >> field.low),
            varies=field.varies,
        )
        for field in fields
    ]


def fields_text(register: Register | None, value: int) -> str:
    """Leaves out fields that are 0, unless that has a name."""
    parts = []
    for field in register.fields if register else ():
        bits = (value & field.mask) >> field.low
        if bits in field.values:
            parts.append(f"{field.name}={field.values[bits]}")
        elif bits:
            shown = bits if bits < 256 and field.varies != "address" else hex(bits)
            parts.append(field.name if field.width == 1 else f"{field.name}={shown}")
    return " ".join(parts)


def padded_hex(value: int, width: int) -> str:
    return f"0x{value:0{2 * width}x}"

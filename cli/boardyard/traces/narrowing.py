# SPDX-License-Identifier: Apache-2.0
"""Makes `--column power=CPU` mean that rail alone, as a user who picks one of several expects."""

from dataclasses import replace

from boardyard.terminal import say
from boardyard.traces.arguments import Reading
from boardyard_schemas.traces.importing.models import ColumnChoice, ColumnRole

_LOADS = (ColumnRole.CURRENT, ColumnRole.POWER)


def narrowed(reading: Reading) -> Reading:
    options = reading.options
    if not any(choice.role in _LOADS for choice in options.columns):
        return reading
    from boardyard_schemas.traces.importing.importer import preview_import

    columns = preview_import(reading.file, options).columns
    wanted = {column.rail for column in columns if column.chosen}
    others = [c for c in columns if c.role in _LOADS and c.rail and c.rail not in wanted]
    if not wanted or not others:
        return reading
    rails = ", ".join(dict.fromkeys(column.rail or "" for column in others))
    say(f"Leaving out the rails that no --column names: {rails}.")
    ignored = [ColumnChoice(column=column.number, role=ColumnRole.IGNORE) for column in others]
    return replace(
        reading, options=options.model_copy(update={"columns": [*options.columns, *ignored]})
    )

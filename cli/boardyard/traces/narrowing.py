# SPDX-License-Identifier: Apache-2.0
"""Makes `--column power=CPU` mean that rail alone, as a user who picks one of several expects."""

from dataclasses import replace

from pydantic import ValidationError

from boardyard.terminal import say
from boardyard.traces.arguments import Reading, unclear_column
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.importing.models import ColumnChoice, ColumnRole

_LOADS = (ColumnRole.CURRENT, ColumnRole.POWER)


def narrowed(reading: Reading) -> Reading:
    reading = _with_choices(reading, [_as_recognised(reading, name) for name in reading.picked])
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
    return _with_choices(reading, ignored)


def _as_recognised(reading: Reading, name: int | str) -> ColumnChoice:
    from boardyard_schemas.traces.importing.importer import preview_import

    try:
        # Any role will do to learn which column the name means.
        probe = ColumnChoice(column=name, role=ColumnRole.IGNORE)
    except ValidationError as error:
        raise unclear_column(str(name)) from error
    probed = preview_import(reading.file, reading.options.model_copy(update={"columns": [probe]}))
    numbers = [column.number for column in probed.columns if column.chosen]
    if not numbers and probed.problems:
        raise BadInputError(probed.problems, str(reading.file))
    for column in preview_import(reading.file, reading.options).columns:
        if column.number in numbers and column.role is not ColumnRole.IGNORE:
            return ColumnChoice(column=column.number, role=column.role)
    raise unclear_column(str(name))


def _with_choices(reading: Reading, choices: list[ColumnChoice]) -> Reading:
    options = reading.options.model_copy(update={"columns": [*reading.options.columns, *choices]})
    return replace(reading, options=options, picked=())

# SPDX-License-Identifier: Apache-2.0
"""Exporter files. Reading one touches no hardware."""

import io
import os
from contextlib import redirect_stdout
from pathlib import Path

from labgrid import target_factory
from labgrid.remote.config import ResourceConfig
from labgrid.remote.exporter import exports

from boardyard_lab.errors import in_words
from boardyard_schemas.problems import BadInputError, Problem


def read_groups(path: Path) -> dict[str, list[str]]:
    """The classes of each group's resources. Raises BadInputError with any that are missing."""
    variables = {"env": os.environ, "isolated": False, "hostname": "HOSTNAME", "name": "NAME"}
    try:
        with redirect_stdout(io.StringIO()):  # labgrid prints all that it reads
            data = ResourceConfig(str(path.absolute()), variables).data or {}
        groups = {
            str(group): [
                str(params.get("cls", name))
                for name, params in resources.items()
                if name != "location" and params is not None
            ]
            for group, resources in data.items()
        }
    except Exception as error:
        fix = "Check that it is a labgrid exporter or environment file in UTF-8."
        message = f"labgrid cannot read it: {in_words(error)}."
        raise BadInputError.at((), message, fix, str(path)) from error
    fix = "Correct its name, or define it in an import of the environment file that uses it."
    if problems := [
        Problem(path=(group,), message=f"There is no class {cls}.", fix=fix)
        for group, classes in groups.items()
        for cls in classes
        if cls not in exports and cls not in target_factory.resources
    ]:
        raise BadInputError(problems, str(path))
    return groups

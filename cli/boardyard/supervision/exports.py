# SPDX-License-Identifier: Apache-2.0
"""Lets one exporter offer a host's own hardware beside its virtual boards."""

import io
import json
import os
from contextlib import redirect_stdout
from pathlib import Path

from labgrid.remote.config import ResourceConfig

from boardyard_lab.labgrid_files.exporter import read_groups
from boardyard_schemas.problems import BadInputError


def with_resources(config: str, file: Path, *, name: str, hostname: str) -> str:
    """Adds the groups of a labgrid exporter file to `config`, which is JSON."""
    virtual = json.loads(config)
    for group in read_groups(file):
        if group in virtual:
            message = "A virtual board has this name too."
            raise BadInputError.at((group,), message, "Rename one of them.", str(file))
    variables = {"env": os.environ, "isolated": False, "hostname": hostname, "name": name}
    with redirect_stdout(io.StringIO()):
        groups = ResourceConfig(str(file.absolute()), variables).data or {}
    return json.dumps({**virtual, **groups}, indent=2, default=str) + "\n"

# SPDX-License-Identifier: Apache-2.0
"""What a worker tells the backend about the experiments it can run."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue

from boardyard_schemas.base import Model
from boardyard_schemas.names import Name

HOST_KIND = "host"
"""The kind of board that is a lab host's own CPU."""
PI_KIND = "rpi3"
PI_IMAGE = "lab-virtual-pi"
HETERO_KIND = "hetero"
OWN_STOCK_IMAGES = {PI_KIND: PI_IMAGE, HETERO_KIND: "lab-hetero"}
"""What stands for the stock image on virtual boards of these kinds, which cannot boot it."""
STOCK_IMAGE = "stock"
FILE_FORMAT = "file"
_FILE_REFERENCE = re.compile(r"sha256:(?P<sha256>[0-9a-f]{64})/(?P<name>[^/\0]{1,255})")


def file_reference(sha256: str, name: str) -> str:
    return f"sha256:{sha256}/{name}"


def parse_file_reference(reference: str) -> tuple[str, str] | None:
    """The blob and the file name in a reference, or None if it is not one."""
    match = _FILE_REFERENCE.fullmatch(reference)
    if match is None or match["name"] in (".", ".."):
        return None
    return match["sha256"], match["name"]


def _check_reference(reference: str) -> str:
    if parse_file_reference(reference) is None:
        raise ValueError("This file has not been uploaded. Give it as sha256:DIGEST/NAME.")
    return reference


InputFile = Annotated[
    str, AfterValidator(_check_reference), Field(json_schema_extra={"format": FILE_FORMAT})
]
"""A parameter that is a file: a path in a campaign file, sha256:DIGEST/NAME once uploaded."""


class BoardNeeds(Model):
    """What an experiment needs of the board in one role."""

    kinds: tuple[Name, ...] = ()
    """The kinds of board that will do; any, if empty. `host` has a field of its own."""
    host: bool = False
    """Whether the lab host's own CPU will do as well. Its commands then run as the lab's user."""
    meter: bool = False
    image: Name = STOCK_IMAGE
    """The image to flash when the campaign names none."""

    def allows(self, kind: str) -> bool:
        return self.host if kind == HOST_KIND else not self.kinds or kind in self.kinds


class MetricInfo(Model):
    unit: str
    better: Literal["lower", "higher"] | None = None
    description: str = ""


class ExperimentInfo(Model):
    name: Name
    description: str
    params_schema: dict[str, JsonValue]
    """JSON Schema. Strings of format "file" are uploads; those of format "multiline" are long."""
    roles: dict[Name, BoardNeeds]
    metrics: dict[str, MetricInfo]


class LoadFailure(Model):
    """An experiment that a package names, but that cannot be imported or described."""

    name: str
    entry_point: str
    error: Annotated[str, Field(pattern=r"\S")]
    """The exception, and then where it was raised."""


class BrokenExperiment(LoadFailure):
    host: str

# SPDX-License-Identifier: Apache-2.0
"""Opens recordings on this machine, with no lab."""

from collections.abc import Iterable
from pathlib import Path

from boardyard.recordings.devices import ChosenDevices, choose_devices
from boardyard_schemas.problems import BadInputError, validated
from boardyard_schemas.recordings.comparing.comparison import Comparison
from boardyard_schemas.recordings.comparing.models import DiffOptions
from boardyard_schemas.recordings.importing.importer import opened
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.reader import Recording


def load(path: Path, devices: ChosenDevices) -> Recording:
    try:
        with opened(path, devices.catalog, devices.options) as recording:
            return recording
    except OSError as error:  # or the exit status would be 1, which passes for a verdict
        message = f"It cannot be read ({error.strerror or error})."
        raise BadInputError.at((), message, "Mend that, and try again.", str(path)) from error


def open_recording(path: str | Path, devices: Iterable[str | Path] = ()) -> Inspector:
    """A .rec file, a log or a Mali folder, indexed. `devices` are as `--device` takes them."""
    chosen = choose_devices([devices] if isinstance(devices, str | Path) else devices)
    return Inspector(load(Path(path).expanduser(), chosen), chosen.catalog)


def diff_recordings(
    a: Inspector | str | Path,
    b: Inspector | str | Path,
    *,
    ignore: Iterable[str] = (),
    exact: bool = False,
) -> Comparison:
    """`ignore` names more registers to take as volatile."""
    names = [ignore] if isinstance(ignore, str) else list(ignore)
    options = validated(DiffOptions, ignore=names, exact=exact)
    first, second = (x if isinstance(x, Inspector) else open_recording(x) for x in (a, b))
    return Comparison(first, second, options)

# SPDX-License-Identifier: Apache-2.0
"""The `boardyard` command, and a lab's results for Python. See docs/reference/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boardyard.recordings.opening import diff_recordings, open_recording
    from boardyard.results.bundles import Bundle, open_bundle
    from boardyard.results.displays import Display
    from boardyard.results.lab import Lab, connect
    from boardyard.results.queries import Results
    from boardyard.results.reports import Report
    from boardyard_lab.errors import LabError
    from boardyard_schemas.analysis.exhibits import Reference
    from boardyard_schemas.problems import BadInputError
    from boardyard_schemas.recordings.inspecting.inspector import Inspector
    from boardyard_schemas.recordings.models import EventFilter

__all__ = [
    "BadInputError",
    "Bundle",
    "Display",
    "EventFilter",
    "Inspector",
    "Lab",
    "LabError",
    "Reference",
    "Report",
    "Results",
    "connect",
    "diff_recordings",
    "open_bundle",
    "open_recording",
]

_MODULES = {
    "BadInputError": "boardyard_schemas.problems",
    "Bundle": "boardyard.results.bundles",
    "Display": "boardyard.results.displays",
    "EventFilter": "boardyard_schemas.recordings.models",
    "Inspector": "boardyard_schemas.recordings.inspecting.inspector",
    "Lab": "boardyard.results.lab",
    "LabError": "boardyard_lab.errors",
    "Reference": "boardyard_schemas.analysis.exhibits",
    "Report": "boardyard.results.reports",
    "Results": "boardyard.results.queries",
    "connect": "boardyard.results.lab",
    "diff_recordings": "boardyard.recordings.opening",
    "open_bundle": "boardyard.results.bundles",
    "open_recording": "boardyard.recordings.opening",
}

if not TYPE_CHECKING:  # or a type checker would let any name pass

    def __getattr__(name: str) -> object:
        """Each name is imported when it is first used, so that the command starts quickly."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return list(__all__)

# SPDX-License-Identifier: Apache-2.0
"""What lets a bundle run with no lab: its script, the code behind that, and pinned libraries."""

import json
import sys
from collections.abc import Iterator
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable

from boardyard_backend.publishing.files import File

# A contract in pyproject.toml keeps these packages from importing anything else of ours.
CARRIED = (
    *(f"boardyard_schemas/{name}.py" for name in ("__init__", "base", "names", "problems")),
    "boardyard_schemas/spreadsheets.py",
    *(
        f"boardyard_schemas/analysis/{name}.py"
        for name in ("__init__", "answers", "datasets", "exhibits", "reports")
    ),
    "boardyard_backend/__init__.py",
    "boardyard_backend/analysis",
    "boardyard_backend/publishing/figures",
    "boardyard_backend/publishing/latex",
    *(
        f"boardyard_backend/publishing/{name}.py"
        for name in (
            *("__init__", "captions", "files", "lettering", "manifests"),
            *("records", "redrawing", "sheets", "templates"),
        )
    ),
)
# Matplotlib writes fonts with fontTools, and PNG with Pillow.
_LIBRARIES = ("fonttools", "matplotlib", "numpy", "pillow", "pydantic", "scipy")


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def standalone_files() -> Iterator[File]:
    pins = [f"{name}=={number}" for name, number in library_versions().items()]
    script = files("boardyard_backend.publishing").joinpath("redraw.py").read_text("utf-8")
    script = script.replace("dependencies = []", f"dependencies = {json.dumps(pins)}", 1)
    script = script.replace(">=3.11", f">={sys.version_info.major}.{sys.version_info.minor}", 1)
    yield "redraw.py", script.encode()
    yield "requirements.txt", "".join(f"{pin}\n" for pin in pins).encode()
    for path in CARRIED:
        package, _, within = path.partition("/")
        yield from _sources(f"code/{path}", files(package).joinpath(within))


def _sources(path: str, source: Traversable) -> Iterator[File]:
    if source.is_dir():
        for child in sorted(source.iterdir(), key=lambda child: child.name):
            yield from _sources(f"{path}/{child.name}", child)
    elif path.endswith(".py"):
        yield path, source.read_bytes()

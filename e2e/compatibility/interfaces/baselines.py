# SPDX-License-Identifier: Apache-2.0
"""The interfaces as last released. `make baselines` brings them up to date for a release."""

import inspect
import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from types import ModuleType

from e2e.compatibility.interfaces import (
    commands,
    experiments,
    http_api,
    python_breaks,
    python_names,
)
from e2e.compatibility.interfaces.json_schemas import Json, sent_breaks, without_prose

import boardyard
import boardyard_workers.experiments
from boardyard.main import app
from boardyard_backend.contracts import contracts
from boardyard_schemas import results

FOLDER = Path(__file__).with_name("released")


@dataclass(frozen=True)
class Interface:
    describe: Callable[[], Json]
    breaks: Callable[[Json, Json], Iterable[str]]


@cache
def _contracts() -> dict[str, Json]:
    return {name: without_prose(json.loads(text)) for name, text in contracts().items()}


def _exports(module: ModuleType) -> dict[str, object]:
    return {name: getattr(module, name) for name in module.__all__}


def _experiment_interface() -> Json:
    views = {
        f"results.{name}": value
        for name, value in vars(results).items()
        if inspect.isclass(value) and value.__module__.startswith(results.__name__)
    }
    unions = {"results.RunView": results.RunView, "results.View": results.View}
    return python_names.describe(_exports(boardyard_workers.experiments) | views | unions)


def _shipped_experiments() -> Json:
    entries = distribution("boardyard").entry_points.select(group="boardyard.experiments")
    return experiments.describe({entry.name: entry.load() for entry in entries})


INTERFACES = {
    "http-api": Interface(lambda: _contracts()["openapi.json"], http_api.breaks),
    "campaign-file": Interface(lambda: _contracts()["campaign.schema.json"], sent_breaks),
    "commands": Interface(lambda: commands.describe(app), commands.breaks),
    "python-api": Interface(
        lambda: python_names.describe(_exports(boardyard)), python_breaks.breaks
    ),
    "experiment-interface": Interface(_experiment_interface, python_breaks.breaks),
    "shipped-experiments": Interface(_shipped_experiments, experiments.breaks),
}


def breaks_of(name: str, interface: Interface, folder: Path = FOLDER) -> list[str]:
    released = json.loads((folder / f"{name}.json").read_text())
    return list(interface.breaks(released, interface.describe()))


def refresh(interfaces: Mapping[str, Interface], folder: Path) -> list[str]:
    """Returns the breaks. If there is any, it writes nothing."""
    found = [
        f"{name}: {each}"
        for name, interface in interfaces.items()
        if (folder / f"{name}.json").exists()
        for each in breaks_of(name, interface, folder)
    ]
    if not found:
        texts = {name: _in_lines(interface.describe()) for name, interface in interfaces.items()}
        for name, text in texts.items():
            (folder / f"{name}.json").write_text(f"{text}\n")
    return found


def _in_lines(node: Json, depth: int = 0) -> str:
    """JSON with a line for each route, flag or member, so that a diff can be read."""
    if depth == 3 or not isinstance(node, dict) or len(json.dumps(node)) < 200:
        return json.dumps(node, separators=(",", ":"))
    lines = (
        f"{' ' * (depth + 1)}{json.dumps(key)}:{_in_lines(item, depth + 1)}"
        for key, item in node.items()
    )
    return "{\n" + ",\n".join(lines) + "}"


if __name__ == "__main__":
    if refused := refresh(INTERFACES, FOLDER):
        sys.exit("\n".join([*refused, "These break released programs, so nothing was written."]))

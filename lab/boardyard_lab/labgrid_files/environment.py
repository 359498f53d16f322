# SPDX-License-Identifier: Apache-2.0
"""Environment files. Reading one touches no hardware."""

import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from labgrid import Environment, Target, target_factory
from labgrid.config import Config
from labgrid.driver import ManualPowerDriver, QEMUDriver
from labgrid.strategy import Strategy

from boardyard_lab.errors import in_words
from boardyard_lab.flashing.settings import StrategyFlashing
from boardyard_lab.inventory import BoardDescription
from boardyard_schemas.problems import BadInputError, Problem, suggest


@dataclass(frozen=True)
class Entry:
    """A resource or a driver, as the file gives it."""

    cls: str
    name: str | None
    args: dict[str, Any]


class EnvironmentFile(Environment):  # type: ignore[misc]
    """labgrid's Environment, except that its imports wait for `load_classes`."""

    def __init__(self, path: Path, place: str | None = None) -> None:
        self.config_file, self.interact = str(path), input
        self.targets: dict[str, Target] = {}
        with self._reading(), _place_variable(place):
            self.config = Config(self.config_file)
            self.described = {
                str(name): TargetDescription(
                    self, str(name), _entries(body, "resources"), _entries(body, "drivers")
                )
                for name, body in self.config.get_targets().items()
            }
            self._imports: list[str] = self.config.get_imports()
            self.coordinator: str | None = self.config.get_option("coordinator_address", "") or None

    def target(self, name: str) -> "TargetDescription":
        if name not in self.described:
            fix = suggest(name, self.described) if self.described else "Add it."
            raise BadInputError.at(
                ("targets",), f"It has no target '{name}'.", fix, self.config_file
            )
        return self.described[name]

    def load_classes(self, *targets: "TargetDescription") -> None:
        """Runs the imports. Raises BadInputError with every import and class that is missing."""
        problems = [problem for name in self._imports if (problem := _try_import(name))]
        problems += [problem for target in targets for problem in target.class_problems()]
        if problems:
            raise BadInputError(problems, self.config_file)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            fix = "Check that it is there, and is a labgrid environment file in UTF-8."
            if "unknown variable" in str(error):
                fix = "Set that in the lab's environment. The board's 'place' sets LG_PLACE."
            message = f"labgrid cannot read it: {in_words(error)}."
            raise BadInputError.at((), message, fix, self.config_file) from error


@dataclass(frozen=True)
class TargetDescription:
    environment: EnvironmentFile
    name: str
    resources: list[Entry]
    drivers: list[Entry]

    @property
    def places(self) -> list[str]:
        return [str(entry.name) for entry in self.resources if entry.cls == "RemotePlace"]

    def has_driver(self, cls: type) -> bool:
        return any(issubclass(target_factory.drivers[entry.cls], cls) for entry in self.drivers)

    def add_to(self, target: Target) -> None:
        """All but its RemotePlace, which would start labgrid's client."""
        for entry in self.resources:
            if entry.cls != "RemotePlace":
                target_factory.make_resource(target, entry.cls, entry.name, entry.args)
        for entry in self.drivers:
            args = dict(entry.args)
            target.set_binding_map(dict(args.pop("bindings", {})))
            target_factory.make_driver(target, entry.cls, entry.name, args)
        self.environment.targets[self.name] = target

    def class_problems(self) -> Iterator[Problem]:
        for section, entries in (("resources", self.resources), ("drivers", self.drivers)):
            known = getattr(target_factory, section)
            for entry in entries:
                path = ("targets", self.name, section)
                if entry.cls not in known:
                    fix = "Correct its name, or list the file that defines it under 'imports'."
                    yield Problem(path=path, message=f"There is no class {entry.cls}.", fix=fix)
                elif lacking := _lacking_arguments(known[entry.cls], entry):
                    yield Problem(path=path, message=f"{entry.cls} lacks {lacking}.", fix="Add it.")

    def refusal(self, message: str, fix: str) -> BadInputError:
        return BadInputError.at(("targets", self.name), message, fix, self.environment.config_file)


def load_target(board: BoardDescription) -> TargetDescription:
    """The target of a board that has an environment, checked against the board's description."""
    assert board.environment
    target = EnvironmentFile(board.environment, board.place).target(board.target)
    if len(places := {*target.places, *filter(None, [board.place])}) > 1:
        message = f"{board.name} would be at several places: {', '.join(sorted(places))}."
        raise target.refusal(message, "Keep one.")
    target.environment.load_classes(target)
    if target.has_driver(QEMUDriver) and not board.emulated:
        raise target.refusal("This is QEMU.", f"Give {board.name} 'emulated: true'.")
    if target.has_driver(ManualPowerDriver):
        raise target.refusal("ManualPowerDriver needs a person.", "Use a switch.")
    if isinstance(board.flashing, StrategyFlashing) and not target.has_driver(Strategy):
        raise target.refusal("It has no strategy.", f"Add one, or flash {board.name} another way.")
    return target


def _entries(body: Any, section: str) -> list[Entry]:
    # labgrid's public normalize_config would lose the order, on which bindings depend.
    items = target_factory._convert_to_named_list((body or {}).get(section, {}))
    return [Entry(str(item.pop("cls")), item.pop("name"), dict(item)) for item in items]


def _lacking_arguments(cls: type, entry: Entry) -> str:
    given = {"target", "name", *entry.args}
    return ", ".join(
        f"'{name}'"
        for name, each in inspect.signature(cls).parameters.items()
        if each.kind is each.POSITIONAL_OR_KEYWORD and each.default is each.empty
        if name not in given
    )


def _try_import(name: str) -> Problem | None:
    if name.endswith(".py") and not Path(name).is_file():
        return Problem(path=("imports",), message=f"There is no file {name}.", fix="Put it there.")
    registered = {key: dict(classes) for key, classes in vars(target_factory).items()}
    try:
        if name.endswith(".py"):
            _run_once(Path(name).resolve())
        else:
            importlib.import_module(name)
    except Exception as error:
        vars(target_factory).update(registered)  # so that it can be tried again once mended
        message = f"{name} cannot be imported: {in_words(error)}."
        return Problem(path=("imports",), message=message, fix="Mend or install it.")
    return None


@cache
def _run_once(path: Path) -> None:
    """labgrid would run it for each load, and then refuse its classes as registered already."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.modules.setdefault(path.stem, module)


@contextmanager
def _place_variable(place: str | None) -> Iterator[None]:
    """$LG_PLACE is the board's own, never that of the shell that started the lab."""
    before = os.environ.pop("LG_PLACE", None)
    os.environ.update({"LG_PLACE": place} if place else {})
    try:
        yield
    finally:
        os.environ.pop("LG_PLACE", None)
        os.environ.update({"LG_PLACE": before} if before else {})

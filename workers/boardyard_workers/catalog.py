# SPDX-License-Identifier: Apache-2.0
"""What this host can run: the experiments that installed packages offer, and shipped campaigns."""

import logging
import traceback
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any

from boardyard_lab.shipped import shipped_dir
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.experiments import ExperimentInfo, LoadFailure
from boardyard_schemas.farm import Catalog
from boardyard_schemas.systems import SystemInfo
from boardyard_schemas.yaml_files import load_model
from boardyard_workers.experiments import Experiment

ENTRY_POINT_GROUP = "boardyard.experiments"
_LONGEST_ERROR = 2000

logger = logging.getLogger(__name__)


def _load_experiments() -> tuple[dict[str, type[Experiment[Any]]], list[LoadFailure]]:
    """One broken package must not take the other experiments with it."""
    found, failures = {}, []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            experiment = entry.load()
            experiment.describe(entry.name)
        except (Exception, SystemExit) as raised:
            logger.exception("the experiment %s (%s) cannot be loaded", entry.name, entry.value)
            [where] = traceback.format_tb(raised.__traceback__, limit=-1)
            error = f"{type(raised).__name__}: {raised}"[:_LONGEST_ERROR] + f"\n{where.rstrip()}"
            failures.append(LoadFailure(name=entry.name, entry_point=entry.value, error=error))
        else:
            found[entry.name] = experiment
    return found, failures


def installed_experiments() -> dict[str, type[Experiment[Any]]]:
    return _load_experiments()[0]


def experiment_modules() -> list[str]:
    return [entry.value.partition(":")[0] for entry in entry_points(group=ENTRY_POINT_GROUP)]


def describe_experiments() -> dict[str, ExperimentInfo]:
    return {name: found.describe(name) for name, found in installed_experiments().items()}


def package_versions() -> dict[str, str]:
    """Of the lab's own software and of every package that brings experiments."""
    packages = (entry.dist for entry in entry_points(group=ENTRY_POINT_GROUP))
    return {
        "labgrid": version("labgrid"),
        **{package.name: package.version for package in packages if package},
    }


def shipped_campaigns() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_dir("campaigns").glob("*.yaml"))}


def local_catalog() -> Catalog:
    experiments, failures = _load_experiments()
    systems = sorted(shipped_dir("systems").glob("*.yaml"))
    return Catalog(
        experiments=tuple(found.describe(name) for name, found in experiments.items()),
        templates=tuple(load_model(path, CampaignSpec) for path in shipped_campaigns().values()),
        systems=tuple(load_model(path, SystemInfo) for path in systems),
        failures=tuple(failures),
    )

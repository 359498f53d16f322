# SPDX-License-Identifier: Apache-2.0
"""What this host can run: the experiments that installed packages offer, and shipped campaigns."""

import logging
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any

from boardyard_lab.shipped import shipped_dir
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.experiments import ExperimentInfo
from boardyard_schemas.farm import Catalog
from boardyard_schemas.yaml_files import load_model
from boardyard_workers.experiments import Experiment

ENTRY_POINT_GROUP = "boardyard.experiments"

logger = logging.getLogger(__name__)


def installed_experiments() -> dict[str, type[Experiment[Any]]]:
    """One broken package must not take the other experiments with it."""
    found = {}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            experiment = entry.load()
            experiment.describe(entry.name)
        except Exception:
            logger.exception("the experiment %s (%s) cannot be loaded", entry.name, entry.value)
        else:
            found[entry.name] = experiment
    return found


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
    return Catalog(
        experiments=tuple(describe_experiments().values()),
        templates=tuple(load_model(path, CampaignSpec) for path in shipped_campaigns().values()),
    )

# SPDX-License-Identifier: Apache-2.0
"""The experiments and ready-made campaigns that workers have registered."""

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY, WORKERS_ONLY
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.farm.hosts import ensure_host
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import HostRow
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.experiments import BrokenExperiment, ExperimentInfo
from boardyard_schemas.farm import Catalog
from boardyard_schemas.names import Name

router = APIRouter(tags=["catalog"])


def experiments_by_name(session: Session) -> dict[str, ExperimentInfo]:
    return {info.name: info for catalog in catalogs(session) for info in catalog.experiments}


def templates_by_name(session: Session) -> dict[str, CampaignSpec]:
    return {spec.name: spec for catalog in catalogs(session) for spec in catalog.templates}


def broken_experiments(session: Session) -> list[BrokenExperiment]:
    return [
        BrokenExperiment(**dict(failure), host=host.name)
        for host in session.scalars(select(HostRow).order_by(HostRow.name))
        if host.catalog and host.online
        for failure in host.catalog.failures
    ]


def hosts_that_run(session: Session, experiment: str) -> list[HostRow]:
    return [
        host
        for host in session.scalars(select(HostRow).order_by(HostRow.name))
        if host.catalog and any(info.name == experiment for info in host.catalog.experiments)
    ]


def catalogs(session: Session) -> list[Catalog]:
    """Online hosts come last, so that their versions win."""
    hosts = sorted(session.scalars(select(HostRow)), key=lambda host: (host.online, host.name))
    return [host.catalog for host in hosts if host.catalog]


@router.get("/experiments", dependencies=PEOPLE_ONLY)
def list_experiments(session: Reading) -> list[ExperimentInfo]:
    return sorted(experiments_by_name(session).values(), key=lambda info: info.name)


@router.get("/broken-experiments", dependencies=PEOPLE_ONLY)
def list_broken_experiments(session: Reading) -> list[BrokenExperiment]:
    """Those that a lab host's packages name, but that its worker could not load."""
    return broken_experiments(session)


@router.get("/templates", dependencies=PEOPLE_ONLY)
def list_templates(session: Reading) -> list[CampaignSpec]:
    """The ready-made campaigns."""
    return sorted(templates_by_name(session).values(), key=lambda spec: spec.name)


@router.put("/hosts/{host}/catalog", status_code=204, dependencies=WORKERS_ONLY)
def register_catalog(host: Name, catalog: Catalog, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        ensure_host(session, host).catalog = catalog
        announce(session, "catalog")

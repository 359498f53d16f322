# SPDX-License-Identifier: Apache-2.0
"""Puts the backend together."""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from sqlalchemy import update
from starlette.middleware.gzip import GZipMiddleware

from boardyard_backend import change_routes, console
from boardyard_backend.accounts import audit_routes, sessions, token_routes, users
from boardyard_backend.accounts.auditing import Auditing
from boardyard_backend.accounts.sockets import SocketRechecks
from boardyard_backend.accounts.throttle import Throttle
from boardyard_backend.accounts.tokens import install_configured_tokens
from boardyard_backend.artifacts import routes as artifacts
from boardyard_backend.builds import routes as builds
from boardyard_backend.campaigns import routes as campaigns
from boardyard_backend.catalog import experiments, images, systems
from boardyard_backend.catalog.recipes import outdate_other_keys
from boardyard_backend.consoles import routes as consoles
from boardyard_backend.consoles.keyboards import Keyboards
from boardyard_backend.context import Backend
from boardyard_backend.errors import install_error_handlers
from boardyard_backend.farm import additions, agent_link
from boardyard_backend.farm import routes as farm
from boardyard_backend.farm.agents import Agents
from boardyard_backend.health import routes as board_health
from boardyard_backend.imports import routes as imports
from boardyard_backend.leases import routes as leases
from boardyard_backend.limits import BodyLimit
from boardyard_backend.overview import routes as overview
from boardyard_backend.periodic import repeating
from boardyard_backend.recordings import (
    campaign_routes,
    coverage_routes,
    device_routes,
    inspection_routes,
    signature_routes,
)
from boardyard_backend.recordings import routes as recordings
from boardyard_backend.reports import item_routes
from boardyard_backend.reports import routes as reports
from boardyard_backend.reservations import routes as reservations
from boardyard_backend.results import exclusions, exports
from boardyard_backend.results import routes as results
from boardyard_backend.runs import routes as runs
from boardyard_backend.runs import worker_routes
from boardyard_backend.schedules import routes as schedules
from boardyard_backend.schedules import webhook_routes
from boardyard_backend.schedules.courier import Courier
from boardyard_backend.schedules.timekeeper import Timekeeper
from boardyard_backend.scheduling.broker import Broker
from boardyard_backend.scheduling.scheduler import Scheduler
from boardyard_backend.search import routes as search
from boardyard_backend.series.recorder import SeriesRecorder
from boardyard_backend.settings import Settings
from boardyard_backend.store.database import Progress
from boardyard_backend.store.tables import HostRow
from boardyard_backend.traces import lanes, overlays
from boardyard_backend.traces import routes as traces
from boardyard_backend.upkeep import routes as upkeep
from boardyard_backend.upkeep.jobs import looking_after, occupying
from boardyard_backend.upkeep.previews import Previews
from boardyard_schemas.listings import Change, Health
from boardyard_schemas.problems import ApiError

VERSION = version("boardyard")
_WORTH_SCHEDULING = ("campaigns", "boards", "catalog", "reservations", "checks", "builds")

health = APIRouter(tags=["lab"])


@health.get("/health")
async def get_health() -> Health:
    """Needs no token."""
    return Health(version=VERSION)


ROUTERS = (
    health,
    sessions.router,
    token_routes.router,
    users.router,
    audit_routes.router,
    overview.router,
    search.router,
    farm.router,
    additions.router,
    board_health.router,
    reservations.router,
    consoles.router,
    agent_link.router,
    experiments.router,
    systems.router,
    images.router,
    builds.router,
    campaigns.router,
    results.router,
    exports.router,
    exclusions.router,
    reports.router,
    item_routes.router,
    schedules.router,
    webhook_routes.router,
    runs.router,
    leases.router,
    worker_routes.router,
    artifacts.router,
    traces.router,
    overlays.router,
    lanes.router,
    imports.router,
    recordings.router,
    inspection_routes.router,
    campaign_routes.router,
    coverage_routes.router,
    device_routes.router,
    signature_routes.router,
    upkeep.router,
    change_routes.router,
)


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Backend]]:
        with occupying(settings) as backend, _running(backend), looking_after(backend):
            yield {"backend": backend}

    app = FastAPI(
        title="Boardyard",
        version=VERSION,
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,  # those pages load their scripts from another site
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": ApiError}},
    )
    install_error_handlers(app)
    app.add_middleware(BodyLimit, exceptions={"/api/blobs": settings.max_upload_bytes})
    app.add_middleware(Auditing)
    app.add_middleware(SocketRechecks)
    app.state.guesses = Throttle()
    app.state.previews = Previews()
    app.state.agents = agents = Agents()
    app.state.keyboards = Keyboards(agents)
    app.state.additions = additions.Additions(agents)
    for router in ROUTERS:
        app.include_router(router, prefix="/api")
    app.router.default = GZipMiddleware(console.ConsoleFiles(), compresslevel=6)
    return app


@contextmanager
def _running(backend: Backend) -> Iterator[None]:
    settings = backend.settings
    backend.database.migrate()
    with backend.database.writing() as session:
        install_configured_tokens(session, settings)
        session.execute(update(HostRow).values(online_until=None))
        outdate_other_keys(session, backend.signing_key)
    with ExitStack() as jobs:
        jobs.callback(backend.database.engine.dispose)
        if settings.broker_url:
            scheduler = Scheduler(backend, Broker(settings.broker_url))
            schedule_now = jobs.enter_context(repeating(scheduler.tick, period_s=1))

            def on_change(changes: frozenset[Change]) -> None:
                if any(
                    c.topic in _WORTH_SCHEDULING for c in changes if not isinstance(c, Progress)
                ):
                    schedule_now()

            jobs.enter_context(backend.changes.listening(on_change))
            jobs.enter_context(repeating(Timekeeper(backend).tick, period_s=1))
            jobs.enter_context(repeating(Courier(backend.database).tick, period_s=1))
        if backend.influx:
            recorder = SeriesRecorder(backend, backend.influx)
            jobs.enter_context(repeating(recorder.tick, period_s=0.5))
        yield

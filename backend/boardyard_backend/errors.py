# SPDX-License-Identifier: Apache-2.0
"""Gives every HTTP error one shape, with an id that also appears in the log."""

import logging
import uuid
from collections.abc import Mapping, Sequence

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from boardyard_backend.store.room import MAKE_ROOM, StoreFullError, is_disk_full
from boardyard_schemas.problems import ApiError, BadInputError, Problem, explain
from boardyard_schemas.traces import TraceError

logger = logging.getLogger(__name__)


def install_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    def refused(request: Request, error: HTTPException) -> JSONResponse:
        return _respond(request, error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(BadInputError)
    def bad_input(request: Request, error: BadInputError) -> JSONResponse:
        return _respond(request, 422, str(error), error.problems)

    @app.exception_handler(RequestValidationError)
    def bad_request(request: Request, error: RequestValidationError) -> JSONResponse:
        # The first step of each location only says "body" or "query".
        details = [{**found, "loc": found["loc"][1:]} for found in error.errors()]
        return bad_input(request, BadInputError([explain(found) for found in details]))  # type: ignore[arg-type]

    @app.exception_handler(TraceError)
    def bad_trace(request: Request, error: TraceError) -> JSONResponse:
        return _respond(request, 409, str(error))

    @app.exception_handler(OSError)
    @app.exception_handler(OperationalError)
    def maybe_full(request: Request, error: Exception) -> JSONResponse:
        if isinstance(error, StoreFullError):
            return _respond(request, 507, str(error))
        if is_disk_full(error):
            logger.error("a disk is full: %s", getattr(error, "orig", error))
            whose = "The database's" if isinstance(error, OperationalError) else "The server's"
            return _respond(request, 507, f"{whose} disk is full, so this failed. {MAKE_ROOM}")
        raise error

    @app.exception_handler(Exception)
    def broke(request: Request, error: Exception) -> JSONResponse:
        return _respond(request, 500, "The server failed. Its log has the cause, by request id.")


def _respond(
    request: Request,
    status: int,
    message: str,
    problems: Sequence[Problem] = (),
    headers: Mapping[str, str] | None = None,
) -> JSONResponse:
    request_id = uuid.uuid4().hex[:12]
    method = request.scope.get("method", "GET")  # a WebSocket has none
    logger.info("request %s: %s %s: %d", request_id, method, request.url.path, status)
    body = ApiError(message=message, problems=tuple(problems), request_id=request_id)
    return JSONResponse(body.model_dump(mode="json"), status, headers)

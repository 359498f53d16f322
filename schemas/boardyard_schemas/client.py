# SPDX-License-Identifier: Apache-2.0
"""The HTTP client that the command line and the workers share."""

import hashlib
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx
from pydantic import BaseModel, TypeAdapter, ValidationError

from boardyard_schemas.drafts import drafting
from boardyard_schemas.images import Blob
from boardyard_schemas.problems import ApiError, BadInputError

_T = TypeVar("_T")
_TIMEOUT_S, _CONNECT_S = 60, 5
_BYTES = {"Content-Type": "application/octet-stream"}


class LabUnreachableError(Exception):
    """No answer, or a failure on the server's side. The same call may work later."""


class RefusedError(Exception):
    """The lab understood the request and said no. Bad input raises BadInputError instead."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """Paths are relative to /api. Threads may share a client."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url.rstrip("/")
        secure = self.url.startswith("https:")
        self._http = httpx.Client(
            base_url=f"{self.url}/api",
            headers={"Authorization": f"Bearer {token}"},
            timeout=_timeout(_TIMEOUT_S),
            # Loading the system's certificates takes time, and plain HTTP needs none.
            verify=True if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=secure,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, answer: type[_T], **query: str | int) -> _T:
        return self._parse(self._send("GET", path, params=query), answer)

    def post(
        self, path: str, body: BaseModel | None, answer: type[_T], *, timeout_s: float = _TIMEOUT_S
    ) -> _T:
        return self._parse(
            self._send("POST", path, timeout=_timeout(timeout_s), **_json(body)), answer
        )

    def read(self, path: str, *, timeout_s: float = _TIMEOUT_S, **query: str | int) -> bytes:
        return self._send("GET", path, params=query, timeout=_timeout(timeout_s)).content

    def tell(
        self,
        method: str,
        path: str,
        body: BaseModel | None = None,
        *,
        timeout_s: float = _TIMEOUT_S,
    ) -> None:
        """A request whose answer is of no interest."""
        self._send(method, path, timeout=_timeout(timeout_s), **_json(body))

    def patch_bytes(self, path: str, data: bytes, answer: type[_T], **query: int) -> _T:
        response = self._send("PATCH", path, params=query, content=data, headers=_BYTES)
        return self._parse(response, answer)

    def upload(self, source: Path) -> Blob:
        with source.open("rb") as file:
            return self._parse(self._send("POST", "/blobs", content=file, headers=_BYTES), Blob)

    def download(self, path: str, target: Path, sha256: str | None = None) -> None:
        """The target appears whole, and with the right hash if one is given, or not at all."""
        digest = hashlib.sha256()
        with drafting(target) as partial:
            with self._exchange("GET", path) as response, partial.open("wb") as file:
                for chunk in response.iter_bytes():
                    digest.update(chunk)
                    file.write(chunk)
                file.flush()
                os.fsync(file.fileno())
            if sha256 not in (None, digest.hexdigest()):
                raise RefusedError(409, f"The lab's copy of {path} does not match its hash.")

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        with self._exchange(method, path, **request) as response:
            response.read()
            return response

    @contextmanager
    def _exchange(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, path, **request) as response:
                if not response.is_success:
                    raise self._error(response)
                yield response
        except httpx.TransportError as error:
            raise LabUnreachableError(f"The lab at {self.url} does not answer: {error}") from error

    def _parse(self, response: httpx.Response, answer: type[_T]) -> _T:
        try:
            return TypeAdapter(answer).validate_json(response.content, extra="ignore")
        except ValidationError as error:
            message = f"{self.url} does not answer as a Boardyard lab of this version does."
            raise RefusedError(response.status_code, message) from error

    def _error(self, response: httpx.Response) -> Exception:
        try:
            body = ApiError.model_validate_json(response.read(), extra="ignore")
        except ValidationError:
            message = f"{self.url} answered {response.status_code} {response.reason_phrase}."
            body = ApiError(message=message, request_id="none")
        if response.is_server_error:
            return LabUnreachableError(f"{body.message} (request {body.request_id})")
        if body.problems:
            return BadInputError(body.problems)
        return RefusedError(response.status_code, body.message)


def _timeout(seconds: float) -> httpx.Timeout:
    return httpx.Timeout(seconds, connect=_CONNECT_S)


def _json(body: BaseModel | None) -> dict[str, Any]:
    if body is None:
        return {}
    return {"content": body.model_dump_json(), "headers": {"Content-Type": "application/json"}}

# SPDX-License-Identifier: Apache-2.0
"""Requests to the virtual-board daemon about one board."""

import json
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlencode

from boardyard_lab.errors import BadRequestError, LabError

_ANSWER_LIMIT_S = 30


@dataclass(frozen=True)
class DaemonLink:
    address: str
    """HOST:PORT."""
    board: str

    def ask(self, method: str, path: str, body: bytes | None = None, **query: int) -> bytes:
        url = f"/boards/{self.board}/{path}?{urlencode(query)}".removesuffix("?")
        try:
            with closing(HTTPConnection(self.address, timeout=_ANSWER_LIMIT_S)) as connection:
                connection.request(method, url, body)
                response = connection.getresponse()
                answer = response.read()
        except (OSError, HTTPException) as error:
            raise LabError(
                f"The power switch of {self.board} does not answer ({error}). "
                "Check that the virtual-board daemon is running and can be reached."
            ) from error
        if response.status == HTTPStatus.OK:
            return answer
        said = answer.decode(errors="replace")[:600]
        if response.status == HTTPStatus.BAD_REQUEST:
            raise BadRequestError(said)
        raise LabError(f"The {path} of {self.board} is out of reach: {said}")

    def ask_json(self, method: str, path: str, **query: int) -> Any:
        return json.loads(self.ask(method, path, None, **query))

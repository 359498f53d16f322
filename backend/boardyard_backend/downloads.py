# SPDX-License-Identifier: Apache-2.0
"""Sends a file that is made as it goes."""

from collections.abc import Generator
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send


class Download(StreamingResponse):
    """Closes the generator when the client hangs up, which Starlette leaves to the collector."""

    def __init__(self, pieces: Generator[bytes], name: str, media_type: str) -> None:
        disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
        super().__init__(pieces, 200, {"Content-Disposition": disposition}, media_type)
        self._pieces = pieces

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await run_in_threadpool(self._pieces.close)

# SPDX-License-Identifier: Apache-2.0
"""Who switched a board, changed its hardware, or typed at its console. Never what was typed."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from boardyard_lab.deadline import Deadline
from boardyard_lab.virtual.clients import Client, identify

MAX_LOG_BYTES = 16 << 20
_SAME_TYPING_S = 1

Event = (
    Literal["on", "off", "connect", "type", "disconnect", "firmware", "order", "search"]
    | Literal["write", "erase", "pull", "insert", "tamper", "untamper"]
)


class AccessLog:
    """One board's. Finding a client takes a moment, so lines can be a little out of order."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._latest: tuple[asyncio.Future[Client], Event] | None = None
        self._same_typing = Deadline(0)
        self._write(_stamped("start"))

    @asynccontextmanager
    async def visit(
        self, connection: asyncio.BaseTransport | None, **details: object
    ) -> AsyncIterator[Callable[[Event], None]]:
        """Yields a function that logs what this client does, without holding it up."""
        theirs = connection.get_extra_info("peername") if connection else None
        ours = connection.get_extra_info("sockname") if connection else None
        client = asyncio.get_running_loop().run_in_executor(None, identify, theirs, ours)

        def note(event: Event) -> None:
            if (
                event == "type"
                and self._latest == (client, event)
                and not self._same_typing.expired
            ):
                return
            self._latest, self._same_typing = (client, event), Deadline(_SAME_TYPING_S)
            entry = _stamped(event) | details
            client.add_done_callback(lambda _: self._write(entry | asdict(client.result())))

        try:
            yield note
        finally:
            # A client that has had its answer hangs up, and can no longer be found.
            await asyncio.shield(client)
            await asyncio.sleep(0)  # so that its lines are written before it is answered

    def _write(self, entry: dict[str, object]) -> None:
        with suppress(OSError):
            if self._path.stat().st_size > MAX_LOG_BYTES:
                self._path.replace(self._path.with_suffix(".old.jsonl"))
        append_line(self._path, entry)


def append_line(path: Path, entry: dict[str, object]) -> None:
    # A full disk must not keep a board from being switched off.
    with suppress(OSError), path.open("a") as log:
        log.write(json.dumps(entry) + "\n")


def _stamped(event: Event | Literal["start"]) -> dict[str, object]:
    return {
        "time": datetime.now(UTC).isoformat(),
        "monotonic_ns": time.monotonic_ns(),
        "event": event,
    }

# SPDX-License-Identifier: Apache-2.0
"""The client of a virtual board's meter."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse

from boardyard_lab.errors import LabError
from boardyard_lab.inventory import VirtualMeterSettings
from boardyard_lab.meters.protocol import MeterInfo, SampleBlock
from boardyard_lab.meters.wire import read_block

_SILENCE_LIMIT_S = 15


class VirtualMeter:
    """Reads the samples that the virtual-board daemon models for one board."""

    def __init__(self, board: str, settings: VirtualMeterSettings, host: str, port: int) -> None:
        self._board = board
        self._settings = settings
        self._address = host, port
        self._stop_ns: int | None = None

    def describe(self) -> MeterInfo:
        with self._get("meter") as response:
            facts = json.load(response)
        return MeterInfo(
            origin=self._settings.origin,
            rails=tuple(facts["rails"]),
            digital=tuple(facts["digital"]),
            period_ns=facts["period_ns"],
            resolution_ns=facts["resolution_ns"],
            stall_limit_ns=round(self._settings.stall_limit_ms * 1e6),
            source=facts["source"],
        )

    def blocks(self) -> Iterator[SampleBlock]:
        since_ns = time.monotonic_ns()
        with ExitStack() as connection:
            samples = connection.enter_context(self._get("meter/samples"))
            period_ns = self.describe().period_ns
            return self._read(connection.pop_all(), samples, since_ns, period_ns)

    def stop(self) -> None:
        self._stop_ns = self._stop_ns or time.monotonic_ns()

    def _read(
        self, connection: ExitStack, samples: HTTPResponse, since_ns: int, period_ns: int
    ) -> Iterator[SampleBlock]:
        try:
            with connection:
                while True:
                    block = read_block(samples.read)
                    end_ns = block.start_ns + len(block.digital) * period_ns
                    if end_ns <= since_ns:
                        continue
                    yield block
                    if self._stop_ns is not None and end_ns > self._stop_ns:
                        return
        finally:
            self._stop_ns = None

    @contextmanager
    def _get(self, path: str) -> Iterator[HTTPResponse]:
        try:
            with closing(HTTPConnection(*self._address, timeout=_SILENCE_LIMIT_S)) as connection:
                connection.request("GET", f"/boards/{self._board}/{path}")
                response = connection.getresponse()
                if response.status != HTTPStatus.OK:
                    raise HTTPException(f"{response.status} {response.reason}")
                yield response
        except (OSError, EOFError, HTTPException) as error:
            raise LabError(
                f"The meter of {self._board} cannot be read ({error}). "
                "Check that the virtual-board daemon is running."
            ) from error

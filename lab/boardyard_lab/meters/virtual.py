# SPDX-License-Identifier: Apache-2.0
"""The client of a virtual board's meter."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse

from boardyard_lab.errors import LabError
from boardyard_lab.meters.protocol import SILENCE_LIMIT_S, MeterInfo, SampleBlock
from boardyard_lab.meters.settings import VirtualMeterSettings
from boardyard_lab.meters.wire import read_block
from boardyard_schemas.base import Origin
from boardyard_schemas.traces import Channel, SampleKind, TraceHeader


class VirtualMeter:
    """Reads the samples that the virtual-board daemon models for one board."""

    def __init__(self, board: str, settings: VirtualMeterSettings, host: str, port: int) -> None:
        self._board = board
        self._settings = settings
        self._address = host, port

    def describe(self) -> MeterInfo:
        with self._get("meter") as response:
            facts = json.load(response)
        header = TraceHeader(
            origin=Origin.MODELLED,
            source=facts["source"],
            channels=[Channel(rail=rail) for rail in facts["rails"]],
            digital=facts["digital"],
            rate_hz=1e9 / facts["period_ns"],
            sample_kind=SampleKind.MEAN,
            resolution_ns=facts["resolution_ns"],
        )
        return MeterInfo(header, "host", round(self._settings.stall_limit_ms * 1e6))

    def blocks(self) -> Generator[SampleBlock]:
        with self._get("meter/samples") as samples:
            while True:
                yield read_block(samples.read)

    @contextmanager
    def _get(self, path: str) -> Iterator[HTTPResponse]:
        try:
            with closing(HTTPConnection(*self._address, timeout=SILENCE_LIMIT_S)) as connection:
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

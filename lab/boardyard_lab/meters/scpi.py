# SPDX-License-Identifier: Apache-2.0
"""A SCPI instrument, polled through labgrid's PyVISA driver."""

import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from labgrid import Target
from labgrid.driver.pyvisadriver import PyVISADriver
from labgrid.resource.pyvisa import PyVISADevice

from boardyard_lab.errors import LabError
from boardyard_lab.meters.conversion import Conversion
from boardyard_lab.meters.protocol import MeterInfo, SampleBlock
from boardyard_lab.meters.settings import ScpiSettings
from boardyard_lab.meters.stamping import Round, Stamper, gap_limit_ns
from boardyard_schemas.base import Origin

_ANSWER_MS = 5000
_BLOCK_NS = 90_000_000
_ANSWER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?|[+-]?INF|NAN) ?[VAW]?", re.ASCII)


class ScpiMeter:
    def __init__(self, settings: ScpiSettings, origin: Origin) -> None:
        self._settings = settings
        self._origin = origin
        self._conversion = Conversion(settings, settings.inputs)
        self._address = f"{settings.visa.type}::{settings.visa.url}"
        self._interval_ns = round(settings.interval_ms * 1e6)
        self._update_ns = round((settings.update_ms or 0) * 1e6)

    def describe(self) -> MeterInfo:
        setup = "".join(f", {command}" for command in self._settings.setup)
        instrument = f"{self._identity} at {self._address}{setup}"
        resolution_ns = max(self._interval_ns, self._update_ns)
        return self._conversion.info(self._origin, instrument, "host", resolution_ns=resolution_ns)

    def blocks(self) -> Generator[SampleBlock]:
        gap_ns = gap_limit_ns(self._settings.gap_ms, self._interval_ns)
        stamper = Stamper(self._conversion, gap_ns, self._update_ns)
        queries, rounds, sent_ns = self._settings.inputs, [], 0
        with self._session() as session:
            for command in self._settings.setup:
                # An answer left unread would be taken for the next reading.
                (session.query if "?" in command else session.write)(command)
            while True:
                before_ns = time.monotonic_ns()
                readings = [_number(query, session.query(query)) for query in queries]
                rounds.append(Round(before_ns, time.monotonic_ns(), readings))
                if before_ns - sent_ns >= _BLOCK_NS:
                    yield from stamper.blocks(rounds)
                    rounds, sent_ns = [], before_ns
                time.sleep(max(before_ns + self._interval_ns - time.monotonic_ns(), 0) / 1e9)

    @cached_property
    def _identity(self) -> str:
        with self._session() as session:
            if not (identity := str(session.query("*IDN?")).strip()):
                raise ValueError("it gave no answer to *IDN?")
        return identity[:200]

    @contextmanager
    def _session(self) -> Iterator[Any]:
        """Any fault ends it: after a timeout, a late answer would be matched to the wrong query."""
        visa, target = self._settings.visa, Target("meter")
        try:
            PyVISADevice(target, None, type=visa.type, url=str(visa.url), backend=visa.backend)
            driver = PyVISADriver(target, None)
            target.activate(driver)
            with closing(driver.get_session()) as session:
                session.timeout = _ANSWER_MS
                session.read_termination = session.write_termination = self._settings.termination
                yield session
        except LabError:
            raise
        except Exception as error:  # each of PyVISA's back ends has errors of its own
            raise LabError(
                f"The SCPI instrument at {self._address} cannot be read ({error}). "
                "Check its cable, and its address, queries and termination in the inventory."
            ) from error
        finally:
            target.cleanup()


def _number(query: str, answer: str) -> float:
    if found := _ANSWER.fullmatch(answer.strip().upper()):
        return float(found[1])
    raise ValueError(f"it answered {query} with {answer[:80]!r}, which is not one number")

# SPDX-License-Identifier: Apache-2.0
"""A device that sigrok drives. labgrid's SigrokDriver gives samples only once a capture ends."""

import fcntl
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import cached_property
from typing import IO

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import SIGROK, provide
from boardyard_lab.errors import LabError
from boardyard_lab.meters.conversion import Conversion
from boardyard_lab.meters.pacing import Pacer
from boardyard_lab.meters.protocol import SILENCE_LIMIT_S, MeterClock, MeterInfo, SampleBlock
from boardyard_lab.meters.settings import SigrokSettings
from boardyard_lab.meters.sigrok_output import AnalogOutput
from boardyard_lab.meters.stamping import Round, Stamper
from boardyard_schemas.base import Origin
from boardyard_schemas.traces import Measurand

_PIPE_BYTES = 1 << 20
_QUIET_S = 0.002
_LONGEST_DELIVERY_S = 0.05
_EXIT_S = 2
_UNTIMELY = "Its samples come too late to be timed. Check 'rate_hz', 'latency_ms' and the load."


class SigrokMeter:
    def __init__(self, settings: SigrokSettings, origin: Origin) -> None:
        self._settings = settings
        self._origin = origin
        self._conversion = Conversion(settings, settings.inputs)

    def describe(self) -> MeterInfo:
        version = provide(SIGROK).versions["sigrok-cli"]
        config = "".join(f", {key}={value}" for key, value in self._settings.config.items())
        instrument = f"sigrok-cli {version}, driver {self._settings.driver}{config}"
        clock: MeterClock = "own" if self._rate_hz else "host"
        return self._conversion.info(self._origin, instrument, clock, rate_hz=self._rate_hz)

    def blocks(self) -> Generator[SampleBlock]:
        settings, rate_hz = self._settings, self._rate_hz
        latency_ns = round(settings.latency_ms * 1e6)
        pacer = Pacer(rate_hz, latency_ns) if rate_hz else None
        stamper = Stamper(self._conversion, round(settings.gap_ms * 1e6))
        patience, heard = Deadline(SILENCE_LIMIT_S), False
        with closing(self._deliveries()) as deliveries:
            for readings, arrived_ns in deliveries:
                blocks: list[SampleBlock] = []
                if pacer and readings.size:
                    blocks += pacer.take(self._conversion.values(readings), arrived_ns)
                elif readings.shape[1] == 1:  # of several at once, no time is known
                    taken = Round(arrived_ns - latency_ns, arrived_ns, readings[:, 0].tolist())
                    blocks += stamper.blocks([taken])
                heard |= bool(readings.size)
                yield from blocks
                if blocks:
                    patience, heard = Deadline(SILENCE_LIMIT_S), False
                elif patience.expired:
                    raise self._failure(_UNTIMELY if heard else "No samples come.")

    @cached_property
    def _rate_hz(self) -> int | None:
        """The device's own word, since some take the nearest rate that they have."""
        if self._settings.rate_hz is None:
            return None
        try:
            asked = subprocess.run(
                self._command("--get", "samplerate"),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SILENCE_LIMIT_S,
            )
        except subprocess.TimeoutExpired as error:
            raise self._failure("It does not answer.") from error
        if asked.returncode or not asked.stdout.strip().isdigit() or not int(asked.stdout):
            raise self._failure(f"It did not take the rate. {_complaint(asked.stderr)}")
        return int(asked.stdout)

    def _deliveries(self) -> Generator[tuple[NDArray[np.float64], int]]:
        inputs = self._settings.inputs
        output = AnalogOutput(inputs, self._check_input)
        command = self._command("--channels", ",".join(inputs), "--continuous", "-O", "analog")
        with (
            tempfile.TemporaryFile() as complaints,
            # It stops at any key, or when its standard input ends.
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints
            ) as process,
        ):
            try:
                assert process.stdout is not None
                for data, arrived_ns in _bursts(process.stdout):
                    yield output.read(data), arrived_ns
            finally:
                _end(process)
            complaints.seek(0)
            ended = f"sigrok-cli ended with status {process.returncode}."
            raise self._failure(f"{ended} {_complaint(complaints.read())}")

    def _command(self, *arguments: str) -> list[str]:
        settings = self._settings
        config = settings.config | ({"samplerate": settings.rate_hz} if settings.rate_hz else {})
        options = ":".join(f"{key}={value}" for key, value in config.items())
        program = str(provide(SIGROK).program("sigrok-cli"))
        configuring = ["--config", options] if options else []
        return [program, "--driver", settings.driver, *configuring, *arguments]

    def _check_input(self, name: str, reads: Measurand) -> None:
        for tap in self._settings.taps:
            try:
                if tap.probe.input == name:
                    self._settings.check_wiring(tap, reads)
            except ValueError as error:
                raise self._failure(f"rails.{tap.rail}.{tap.quantity}: {error}") from error

    def _failure(self, cause: str) -> LabError:
        return LabError(
            f"The sigrok device {self._settings.driver} cannot be read. {cause}".strip()
        )


def _bursts(pipe: IO[bytes]) -> Iterator[tuple[bytes, int]]:
    """What comes without a pause, and when its end came; nothing, after a second of silence."""
    with suppress(OSError):  # the usual size will do, where more is refused
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    while True:
        pieces: list[bytes] = []
        arrived_ns, enough = 0, None
        while select.select([pipe], [], [], _QUIET_S if pieces else 1)[0]:
            if not (piece := os.read(pipe.fileno(), _PIPE_BYTES)):
                return
            arrived_ns, enough = time.monotonic_ns(), enough or Deadline(_LONGEST_DELIVERY_S)
            pieces.append(piece)
            if enough.expired:
                break
        yield b"".join(pieces), arrived_ns


def _end(process: subprocess.Popen[bytes]) -> None:
    """Asks first, so that sigrok can leave the instrument in order."""
    try:
        process.communicate(b"q", timeout=_EXIT_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _complaint(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").splitlines()
    # sigrok-cli 0.7.2 trips one of GLib's assertions even when all is well.
    return " ".join([line for line in lines if line and "g_atomic_ref_count" not in line][-3:])

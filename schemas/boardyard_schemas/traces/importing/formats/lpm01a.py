# SPDX-License-Identifier: Apache-2.0
"""EEMBC's runner on an LPM01A, as in MLPerf Tiny: a byte, a rate, then µJ a sample, as float32."""

from pathlib import Path

import numpy as np

from boardyard_schemas.traces.importing.formats.signals import (
    Signal,
    fetch_from_file,
    signal_source,
)
from boardyard_schemas.traces.importing.source import Source
from boardyard_schemas.traces.models import SampleKind

_HEADER_BYTES = 5


def is_lpm01a(start: bytes) -> bool:
    """It has no signature, but few other files start with a whole rate and modest energies."""
    if len(start) < _HEADER_BYTES + 8:
        return False
    floats = np.frombuffer(start, "<f4", min((len(start) - 1) // 4, 256), offset=1)
    rate_hz, sizes_uj = float(floats[0]), np.abs(floats[1:])
    is_modest = (sizes_uj == 0) | ((sizes_uj > 1e-9) & (sizes_uj < 1e7))
    is_rate = rate_hz.is_integer() and 1 <= rate_hz <= 1e6 and 0 in start[1:3]
    return is_rate and bool(is_modest.all())


def open_lpm01a(path: Path) -> Source:
    rate_hz = float(np.fromfile(path, "<f4", 1, offset=1)[0])
    length, spare_bytes = divmod(path.stat().st_size - _HEADER_BYTES, 4)
    watts = fetch_from_file(path, "<f4", _HEADER_BYTES, scale=rate_hz * 1e-6)
    source = signal_source("LPM01A energy trace", [Signal("power (W)", rate_hz, length, watts)])
    source.sample_kind = SampleKind.MEAN
    if spare_bytes:
        source.warnings.append("The last sample is cut off, so it is left out.")
    return source

# SPDX-License-Identifier: Apache-2.0
"""Reads a JLS file for another process, which a crash or a hang in the C library must not harm.

It writes one line of JSON that describes the file. Then, for each line `SIGNAL FIRST COUNT` that
it reads, it writes that many samples as float32.
"""

import json
import os
import resource
import signal
import sys
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
import pyjls

_OPENING_S = 300  # a file that was never closed is repaired first, which reads all of it
_READING_S = 20


def _describe(reader: Any) -> dict[str, Any]:
    notes: list[Any] = []
    reader.user_data(lambda _, data: notes.append(data))
    exported = [
        note["boardyard"] for note in notes if isinstance(note, dict) and "boardyard" in note
    ]
    signals = [
        {
            "id": found.signal_id,
            "source": reader.sources[found.source_id].name or "",
            "name": found.name or "",
            "unit": found.units or "",
            "rate_hz": found.sample_rate,
            "length": found.length,
            "is_logic": found.data_type == pyjls.DataType.U1,
            "start_s": _start_s(reader, found.signal_id),
        }
        for found in reader.signals.values()
        if found.sample_rate and found.data_type not in (pyjls.DataType.U4, pyjls.DataType.I4)
    ]
    return {"signals": signals, "exported": exported[0] if exported else None}


def _start_s(reader: Any, signal_id: int) -> float | None:
    with suppress(RuntimeError):  # the signal has no times
        if reader.time_map_length(signal_id):
            return float(pyjls.time64.as_timestamp(reader.sample_id_to_timestamp(signal_id, 0)))
    return None


def _serve(path: str, answers: BinaryIO) -> None:
    signal.alarm(min(_OPENING_S, _READING_S + os.stat(path).st_size // 10**7))  # noqa: PTH116
    reader = pyjls.Reader(path)
    answers.write(json.dumps(_describe(reader)).encode() + b"\n")
    while True:
        answers.flush()
        signal.alarm(0)
        if not (request := sys.stdin.readline()):
            return
        signal.alarm(_READING_S)
        signal_id, first, count = map(int, request.split())
        values = reader.fsr(signal_id, first, count)
        if reader.signals[signal_id].data_type == pyjls.DataType.U1:
            values = np.unpackbits(values, bitorder="little")[:count]
        if len(values) != count:
            return
        answers.write(values.astype("<f4").tobytes())


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    with os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)  # the library prints its complaints
        _serve(sys.argv[1], pipe)

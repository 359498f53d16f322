# SPDX-License-Identifier: Apache-2.0
"""A damaged file gives a TraceError or the right answer. Blocks are parsed here as the doc says."""

import struct
import zlib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_schemas.traces import Gauge, Marker, Trace, TraceError, TraceWriter

FRAME = 48
START, END = -(10**9), 10**12
QUERIES = (
    lambda trace: trace.info(),
    lambda trace: trace.window(START, END),
    lambda trace: trace.view(START, END, 30),
    lambda trace: trace.view(0, 10**8, 30),
    lambda trace: trace.rollup(START, 10**8, 10**7),
    lambda trace: Gauge(trace).by_name(),
    lambda trace: [(s.times_ns.tobytes(), s.values.tobytes()) for s in trace.samples(START, END)],
)


def blocks(data):
    """Each block's offset and payload length."""
    offset = 16
    while offset < len(data):
        (length,) = struct.unpack_from("<I", data, offset + 4)
        yield offset, length
        offset += FRAME + length


def seal(data, offset, length):
    struct.pack_into("<I", data, offset + 40, zlib.crc32(data[offset + FRAME :][:length]))
    checked = struct.pack("<Q", offset) + data[offset : offset + 44]
    struct.pack_into("<I", data, offset + 44, zlib.crc32(checked))


def answers(path, data):
    """Each query's answer, or None where it is refused."""
    path.write_bytes(data)
    results = [None] * len(QUERIES)
    with suppress(TraceError), Trace.open(path) as trace:
        for number, query in enumerate(QUERIES):
            with suppress(TraceError):
                results[number] = query(trace)
    path.unlink()
    return results


@pytest.fixture(scope="module", params=[(100_000, True), (None, True), (48_000, False)], ids=str)
def original(request, make_capture, new_path):
    rate_hz, finished = request.param
    capture = make_capture(rate_hz, "instant", 66_000)
    with TraceWriter(new_path(), capture.header) as writer:
        writer.mark(Marker(kind="begin", name="work", time_ns=0))
        capture.write(writer)
        writer.mark(Marker(kind="end", name="work", time_ns=10**6))
        writer.note(warnings=["warm"])
        unfinished = writer.path.read_bytes()
    data = writer.path.read_bytes() if finished else unfinished
    right = answers(new_path(), data)
    assert None not in right
    return data, right


def test_checksums_are_as_documented(original):
    data = bytearray(original[0])
    for block in blocks(data):
        seal(data, *block)
    assert data == original[0]


@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_changed_bytes_never_give_a_wrong_answer(original, new_path, random):
    data, right = bytearray(original[0]), original[1]
    offset, length = random.choice(list(blocks(data)))
    at = offset + random.randrange(random.choice([FRAME, FRAME + length]))
    if random.random() < 0.7:
        data[at] ^= random.randrange(1, 256)
    elif at < len(data) - 1000:  # bytes lost or added near the end look like a crash
        data[at : at + random.randrange(9)] = random.randbytes(random.randrange(9))
    for answer, expected in zip(answers(new_path(), data), right, strict=True):
        assert answer in (None, expected)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=50)
@given(random=st.randoms(use_true_random=True))
def test_nonsense_with_good_checksums_raises_only_trace_errors(original, new_path, random):
    data = bytearray(original[0])
    everything = list(blocks(data))
    offset, length = random.choice(everything + everything[-2:-1] * 8)
    in_frame = random.random() < 0.4 or not length
    at = offset + (
        random.randrange(0, 40, 8) if in_frame else FRAME + random.randrange(0, length, 8)
    )
    (old,) = struct.unpack_from("<q", data, at)
    new = random.choice([0, -1, old ^ 1, old ^ 8, old // 2, 2**52, 2**63 - 1, -(2**63), 16])
    struct.pack_into("<q", data, at, new)
    seal(data, offset, length)
    answers(new_path(), data)


def test_damage_is_found_when_it_is_read_and_is_located(trace_of):
    path = trace_of([[1, 2, 3]]).path
    data = bytearray(path.read_bytes())
    offset, _ = list(blocks(data))[1]
    data[offset + FRAME] ^= 1
    path.write_bytes(data)
    message = f"{path.name} is damaged: the samples block at byte {offset} fails its checksum"
    with Trace.open(path) as trace, pytest.raises(TraceError, match=message):
        trace.window(0, END)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"time,power\n0,1\n", "not a Boardyard trace"),
        (lambda data: data[:8] + b"\x02" + data[9:], "format 2.*upgrade"),
        (lambda data: data + b"more", "followed by more bytes"),
        (lambda data: data + data[-FRAME:], "followed by more bytes"),
    ],
)
def test_files_that_cannot_be_opened(trace_of, new_path, change, message):
    path = new_path()
    path.write_bytes(change(trace_of([[1]]).path.read_bytes()))
    with pytest.raises(TraceError, match=message):
        Trace.open(path)


def test_a_finished_trace_that_grows_is_damaged(trace_of):
    trace = trace_of([[1]])
    with trace.path.open("ab") as file:
        file.write(b"more")
    with pytest.raises(TraceError, match="followed by more bytes"):
        trace.refresh()

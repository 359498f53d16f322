# SPDX-License-Identifier: Apache-2.0
import math
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.runner import Metric
from boardyard_lab.runner.events import decode_event
from boardyard_lab.runner.frames import Frame, FrameType, ProtocolError, take_frame

frames = st.builds(Frame, st.sampled_from(FrameType), st.binary(max_size=40))
words = st.sampled_from(
    [b"mark", b"metric", b"sample", b"artifact", b"/", b"nan", b"1e999", b"1", b"\xff"]
)


@given(st.lists(frames), st.integers(1, 50))
def test_frames_survive_any_cutting_of_the_stream(sent, step):
    stream = b"".join(frame.encode() for frame in sent)
    buffer, received = bytearray(), []
    for start in range(0, len(stream), step):
        buffer += stream[start : start + step]
        while frame := take_frame(buffer):
            received.append(frame)
    assert (received, buffer) == (sent, b"")


@given(frames, st.integers(0), st.integers(1, 255))
def test_changed_byte_never_gives_a_frame(frame, place, change):
    damaged = bytearray(frame.encode())
    damaged[place % len(damaged)] ^= change
    with suppress(ProtocolError):
        assert take_frame(damaged + bytes(300)) is None


@given(frames | st.lists(words).map(lambda w: Frame(FrameType.REPORT, bytes(8) + b" ".join(w))))
def test_any_frame_gives_a_sound_event_or_a_protocol_error(frame):
    with suppress(ProtocolError):
        event = decode_event(frame)
        assert not isinstance(event, Metric) or math.isfinite(event.value)

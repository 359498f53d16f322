# SPDX-License-Identifier: Apache-2.0
"""Logs that are written out here, as firmware/codry/cloud/log.h lays them out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.layout import Kind, SpanKind
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.codry import placeholders
from boardyard_workers.experiments.codry.assembling import assemble
from boardyard_workers.experiments.gpurip.networks import from_files
from boardyard_workers.experiments.gpurip.recording.log import HEADER, Note, RecordingError

INPUT = "7767517\n2 2\nInput data 0 1 data 0=16\n"
PRODUCT = "InnerProduct scores 1 1 data scores 0=2 1=1 2=32\n"
WEIGHTS = np.arange(1, 35, dtype="<f4")
FILE = bytes(4) + WEIGHTS.tobytes()
OUTPUTS = np.array([0x5000_8000 + 100, 0x5000_8000 + 104], "<u4").tobytes()


def network_of(folder, layer=PRODUCT, weights=FILE):
    (folder / "n.param").write_text(INPUT + layer)
    (folder / "n.bin").write_bytes(weights)
    return from_files(folder / "n.param", folder / "n.bin")


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    return network_of(tmp_path_factory.mktemp("network"))


def entry(note, first=0, second=0, words=(), task=1):
    payload = np.array(words, "<u4").tobytes()
    return HEADER.pack(0, first, second, task, 0, len(payload), note, 2) + payload


def log_with(weights):
    return b"".join(
        [
            entry(Note.MAP, 0x20000, 4096),
            entry(Note.PLACEHOLDERS, 0x20000, words=0x3000_0000 + np.array(weights)),
            entry(Note.METASTATE, 0x20100, words=[7, 8]),
            entry(Note.METASTATE, 0x20108, words=[9]),
            entry(Note.PLACEHOLDERS, 0x20200, words=0x3400_0000 + np.arange(8)),
            entry(Note.PLACEHOLDERS, 0x20300, words=0x3400_0000 + np.arange(8, 16)),
            *(entry(Note.COMMIT, 0), entry(Note.WRITE, 0x904, 1), entry(Note.IRQ, task=0)),
            *(entry(Note.COMMIT, 1), entry(Note.READ, 0x50, 0x80, task=0), entry(Note.DONE)),
        ]
    )


def test_the_cloud_gets_the_same_whatever_the_weights_are(network, tmp_path):
    other = network_of(tmp_path, weights=bytes(4 * 35))
    assert placeholders.for_weights(network).tolist() == placeholders.for_weights(other).tolist()


def test_placeholders_become_copies_and_say_how_weights_are_packed(network):
    made = assemble(network, log_with(range(34, 0, -1)), OUTPUTS, Origin.EMULATED)
    assert made.packed(network.weights).view("<f4").tolist() == WEIGHTS[::-1].tolist()
    recording = Recording(made.builder.to_bytes())
    assert recording.events[["kind", "address", "value", "extent"]].tolist()[1:5] == [
        (Kind.COPY_IN, 0x20000, 0, 136),
        (Kind.UPLOAD, 0x20100, 0, 12),
        (Kind.COPY_IN, 0x20200, 0, 32),
        (Kind.COPY_IN, 0x20300, 32, 32),
    ]
    copies = recording.events[recording.events["kind"] == Kind.COPY_OUT]
    assert copies[["address", "value"]].tolist() == [(0x20190, 0), (0x201A0, 4)]
    assert recording.spans[["kind", "first", "last"]].tolist()[1:] == [
        (SpanKind.COMMIT, 5, 6),
        (SpanKind.COMMIT, 7, 7),
        (SpanKind.SPECULATION, 7, 7),
    ]


def test_a_weight_that_does_not_reach_the_gpu_as_it_is_fails_the_recording(network):
    with pytest.raises(RecordingError, match="Not all weights"):
        assemble(network, log_with(range(1, 34)), OUTPUTS, Origin.EMULATED)


def test_an_output_that_the_cpu_has_worked_on_fails_the_recording(network):
    with pytest.raises(RecordingError, match="not read straight"):
        assemble(network, log_with(range(1, 35)), bytes(8), Origin.EMULATED)


@pytest.mark.parametrize(
    ("layer", "weights"),
    [
        ("BatchNorm norm 1 1 data norm 0=16\n", np.ones(64, "<f4").tobytes()),
        (PRODUCT, (0x01306B47).to_bytes(4, "little") + bytes(64 + 8)),
    ],
    ids=["computed with", "fp16"],
)
def test_weights_that_ncnn_would_change_are_refused_before_a_board_is_used(
    tmp_path, layer, weights
):
    with pytest.raises(BadInputError, match="cannot stay with the client"):
        placeholders.for_weights(network_of(tmp_path, layer, weights))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.data())
def test_a_damaged_log_gives_a_recording_or_a_reason(network, data):
    log = bytearray(log_with(range(1, 35)))
    log[data.draw(st.integers(0, len(log) - 1))] = data.draw(st.integers(0, 255))
    try:
        made = assemble(network, bytes(log), OUTPUTS, Origin.EMULATED)
    except RecordingError:
        return
    assert sorted(made.order) == list(range(1, 35))

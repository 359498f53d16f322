# SPDX-License-Identifier: Apache-2.0
"""From the recorder's log to a recording, with no board."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workers.tests.gpurip.made_up_driver import PAGE, Driver, dumps_of, play

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.layout import Flag, Kind
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.gpurip.networks import Part, Tensor
from boardyard_workers.experiments.gpurip.recording.assembling import assemble
from boardyard_workers.experiments.gpurip.recording.log import Note, RecordingError
from boardyard_workers.experiments.gpurip.recording.observing import Observer

# Addresses. The input has three channels of nine values, each padded to twelve.
STAGING, WEIGHTS, BLOBS = 0x10000, 0x20000, 0x30000
BUFFERS = {STAGING: PAGE, WEIGHTS: 4 * PAGE, BLOBS: PAGE}
PART = Part("made-up", "", b"", [Tensor("x", (3, 3, 3))], [Tensor("y", (27,))])
GAINS = np.linspace(1, 2, 27, dtype=np.float32)
HEAP_GARBAGE = np.float32(123456)
IN, OUT, BLOB = STAGING // 4, STAGING // 4 + 64, BLOBS // 4
GAINS_AT, OFFSET = WEIGHTS // 4 + 2048, BLOB + 27


def rectify(memory):
    values = memory[IN : IN + 36].reshape(3, 12)[:, :9].ravel()
    memory[BLOB : BLOB + 27] = np.maximum(values * memory[GAINS_AT : GAINS_AT + 27], 0)


def shift(memory):
    memory[BLOB + 64 : BLOB + 91] = memory[BLOB : BLOB + 27] + memory[OFFSET]


def download(memory):
    memory[OUT : OUT + 27] = memory[BLOB + 64 : BLOB + 91]


JOBS = [rectify, shift, download]


def magic(seed):
    return np.random.default_rng(seed).uniform(-1, 1, (3, 9)).astype(np.float32)


def infer(driver, values, meanwhile=lambda: None, last_job=download):
    """Between two jobs the CPU writes a word right beside what the first passes to the second."""
    driver.memory[IN : IN + 36] = HEAP_GARBAGE
    driver.memory[IN : IN + 36].reshape(3, 12)[:, :9] = values
    driver.memory[GAINS_AT : GAINS_AT + 27] = GAINS
    driver.memory[OFFSET] = 0
    driver.memory[STAGING // 4 + 64 :][:27] = 0
    driver.submit(BUFFERS, rectify, 0, meanwhile)
    driver.memory[OFFSET] = 0.5
    driver.submit({BLOBS: PAGE}, shift, 1)
    driver.submit({BLOBS: PAGE, STAGING: PAGE}, last_job, 2)
    return driver.take_log(), values.tobytes(), driver.memory[OUT : OUT + 27].tobytes()


def finish(observer):
    return Recording(assemble(PART, observer.steps(), Origin.EMULATED).to_bytes())


def record(meanwhile=lambda driver: None):
    driver, observer = Driver(), Observer(PART.inputs, PART.outputs)
    for seed in range(2):
        observer.observe(*infer(driver, magic(seed), lambda: meanwhile(driver)))
    return finish(observer)


def replayed(recording):
    events = recording.events[recording.events["flags"] & Flag.NOT_REPLAYED == 0]
    return events[["kind", "bank", "address", "value", "extent"]].tolist()


@pytest.mark.parametrize("seed", range(10, 15))
def test_a_replay_computes_on_new_inputs(seed):
    expected = np.maximum(magic(seed).ravel() * GAINS, 0) + np.float32(0.5)
    assert np.array_equal(play(record(), JOBS, magic(seed)), expected)


def test_it_is_sound_and_shows_its_jobs():
    recording = record()
    inspector = Inspector(recording, Catalog())
    assert inspector.verdict().findings == []
    assert inspector.summary().jobs == 3
    start = recording.events[recording.spans["first"][0]]
    assert (start["kind"], start["address"]) == (Kind.WRITE, 0x30)
    source = recording.source(int(start["source"]))
    assert (source.file, source.line) == ("drivers/gpu/drm/v3d/v3d_sched.c", 42)
    assert recording.events["kind"][recording.spans["last"]].tolist() == [Kind.POLL] * 3


def test_dumps_hold_the_weights_and_what_the_cpu_changed_and_no_more():
    assert dumps_of(record()) == [GAINS.tobytes(), np.float32(0.5).tobytes()]


def test_only_the_time_in_which_the_gpu_is_busy_is_kept():
    # Each job takes 1 ms, and its poll 2 ms. A second passes between jobs.
    assert record().duration_ns == 9_000_000


def test_a_match_by_chance_is_ruled_out_by_other_magic_values():
    driver, observer = Driver(), Observer(PART.inputs, PART.outputs)

    def with_a_twin(memory):
        download(memory)
        memory[OUT + 64 : OUT + 91] = memory[OUT : OUT + 27]

    for seed in range(2):
        observer.observe(*infer(driver, magic(seed), last_job=with_a_twin))
    assert observer.doubts() == ["y is in 2 places in GPU memory"]
    with pytest.raises(RecordingError, match="y is in 2 places"):
        observer.steps()
    observer.observe(*infer(driver, magic(2)))
    events = finish(observer).events
    assert events["address"][events["kind"] == Kind.COPY_OUT].tolist() == [4 * OUT]


def test_an_output_that_the_cpu_has_reordered_is_not_found():
    driver, observer = Driver(), Observer(PART.inputs, PART.outputs)
    for seed in range(2):
        log, inputs, outputs = infer(driver, magic(seed))
        observer.observe(log, inputs, outputs[4:] + outputs[:4])
    assert observer.doubts() == ["y is in no places in GPU memory"]


def test_the_watchdog_the_mmu_and_stray_interrupts_are_not_replayed():
    def bustle(driver):
        driver.note(Note.READ, 0x930, 12, "core", "v3d_csd_job_timedout", task=9)
        driver.note(Note.WRITE, 0x1000, 3, "hub", "v3d_mmu_flush_all", task=8)
        driver.wait("hub", 0x1000, 4, [5, 1], task=8)
        driver.interrupt(status=0)

    assert replayed(record(bustle)) == replayed(record())


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (lambda d: d.note(Note.READ, 0xF20, 0, "core", "v3d_reset"), "reset it"),
        (lambda d: d.note(Note.READ, 0x1234, 0, "hub", "v3d_hub_irq", task=0), "MMU fault"),
        (lambda d: d.note(Note.WRITE, 0x308, 1, "core", "v3d_overflow_mem_work"), "binner"),
        (lambda d: d.wait("core", 0x30, 1, [5], timed_out=True), "timed out"),
        (lambda d: d.note(Note.WRITE, 0x168, 1, "core"), "at once"),
        (lambda d: d.interrupt(), "no job"),
        (lambda d: d.note(Note.DONE, 0, 22), "Invalid argument"),
        (lambda d: d.note(Note.CPU_PAGE, 0x50000, page=b"s" * PAGE), "stray page at 0x50000"),
    ],
)
def test_a_run_that_went_wrong_is_refused(mishap, reason):
    with pytest.raises(RecordingError, match=reason):
        record(mishap)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.data())
def test_a_damaged_log_gives_a_recording_or_a_clear_error(data):
    driver, observer = Driver(), Observer(PART.inputs, PART.outputs)
    observer.observe(*infer(driver, magic(0)))
    log, inputs, outputs = infer(driver, magic(1))
    # Most of a log is pages, so aim at the headers, each of which comes before a file's name.
    headers = [at - 32 for at in range(len(log)) if log.startswith(b"../drivers", at)]
    at = data.draw(st.sampled_from(headers)) + data.draw(st.integers(0, 31))
    rest = log[at + 1 :] if data.draw(st.booleans()) else b""
    with suppress(RecordingError):
        observer.observe(log[:at] + bytes([data.draw(st.integers(0, 255))]) + rest, inputs, outputs)
        assert len(finish(observer).sections["buffers"]) == 2

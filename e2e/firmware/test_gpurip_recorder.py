# SPDX-License-Identifier: Apache-2.0
"""The `gpu` image: ncnn, Mesa and v3d on the model of the GPU, and the recorder in their way."""

import os
from pathlib import Path

import numpy as np
import pytest

from boardyard_lab.building import build_image
from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.importing.importer import opened
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.layout import Flag, Kind
from boardyard_schemas.recordings.models import RecordingImportOptions
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments import CheckFailedError, Completed
from boardyard_workers.experiments.gpurip.networks import from_files
from boardyard_workers.experiments.gpurip.recording import FullStack

PARAM = """7767517
3 3
Input data 0 1 data 0=7 1=7 2=3
Scale first 1 1 data first 0=3 1=1
Scale second 1 1 first second 0=3 1=1
"""
PROGRESS = 0x930
SECRET = b"the-neighbours-secret"
PUBLISHED = Path(os.environ.get("BOARDYARD_SAMPLE_RECORDINGS", ""))


class Board:
    """As much of a `BootedBoard` as the stack asks for. It keeps every file that it fetches."""

    origin = Origin.EMULATED

    def __init__(self, booted, folder):
        self._booted, self._folder, self.put, self.fetched = booted, folder, booted.runner.put, []

    def execute(self, command, check):
        return Completed(*self._booted.run(command, 900))

    def get(self, remote):
        self._booted.runner.get(remote, self._folder / "fetched", limit_bytes=1 << 30)
        self.fetched.append((self._folder / "fetched").read_bytes())
        return self._folder / "fetched"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gpu")


@pytest.fixture(scope="module")
def booted(boot):
    with boot("gpu") as booted:
        yield booted


@pytest.fixture(scope="module")
def board(booted, folder):
    return Board(booted, folder)


@pytest.fixture(scope="module")
def network(folder):
    """A convolution would take half a minute to compile. ncnn pads these channels."""
    (folder / "small.param").write_text(PARAM)
    np.random.default_rng(99).uniform(0.5, 2, 12).astype("<f4").tofile(folder / "small.bin")
    return from_files(folder / "small.param", folder / "small.bin")


@pytest.fixture(scope="module")
def stack(board, network, folder):
    with FullStack(board, network, folder) as stack:
        yield stack


@pytest.fixture(scope="module")
def recording(stack, folder):
    (path,) = stack.record(False, folder / "whole")
    return Recording.open(path)


def dumps_of(recording):
    return b"".join(recording.dump(n + 1) for n in range(len(recording.sections["dumps"])))


def accesses(recording, events):
    """Those to the core, without the watchdog's, and without the values that are a job's own."""
    blocks = [recording.text(int(name)) for name in recording.sections["banks"]["block"]]
    kept = events[(events["bank"] == blocks.index("core") + 1) & (events["address"] != PROGRESS)]
    kept = kept[kept["flags"] & Flag.REPEAT == 0]
    return [
        (Kind(kind).name, offset, None if offset > 0x900 else value & mask)
        for kind, offset, value, mask in kept[["kind", "address", "value", "extent"]].tolist()
    ]


def compute_jobs(recording):
    spans = [span for span in recording.spans if recording.text(int(span["label"])) == "compute"]
    return [recording.events[span["first"] : span["last"] + 1] for span in spans]


def test_only_this_image_has_the_driver():
    roots = {name: build_image(name).parts["rootfs"].read_bytes() for name in ("lab", "gpu")}
    for telltale in (b"Broadcom V3D DRM Driver", b"DRM shared core routines", b"V3DV_"):
        assert telltale in roots["gpu"]
        assert telltale not in roots["lab"]


def test_the_full_stack_agrees_with_the_cpu(stack, network):
    inputs = network.random_inputs(1, 3)
    outputs, startup_ns, inference_ns, peak_bytes = stack.run(inputs)
    assert np.abs(outputs - network.on_cpu(inputs)).max() < 1e-5
    assert len(inference_ns) == 3
    assert startup_ns > max(inference_ns) > 0
    assert peak_bytes > 16 << 20
    sizes = stack.size_bytes()
    assert sizes.keys() == {"ncnn", "mesa", "loader", "drivers"}
    assert min(sizes.values()) > 100_000


def test_a_recording_is_sound_and_names_the_drivers_lines(recording):
    inspector = Inspector(recording, Catalog())
    assert inspector.verdict().findings == []
    assert inspector.summary().jobs == len(recording.spans) > 2
    for job in compute_jobs(recording):
        sources = [recording.source(int(ref)) for ref in job["source"]]
        assert {"v3d_csd_job_run", "v3d_irq", "v3d_clean_caches"} <= {s.function for s in sources}
        assert all(s.file.startswith("drivers/gpu/drm/v3d/") and s.line for s in sources)


def test_no_input_or_output_stays_in_the_dumps(stack, board, network, folder):
    earlier = network.random_inputs(2, 1)
    tensors = [earlier, stack.run(earlier).outputs]
    board.fetched.clear()
    (path,) = stack.record(False, folder / "again")
    tensors += [np.frombuffer(outputs, "<f4") for outputs in board.fetched[1::2]]
    tensors += [np.random.default_rng(n).uniform(-1, 1, 147).astype("<f4") for n in range(2)]
    assert tensors[-1][:8].tobytes() in board.fetched[2]
    dumps = dumps_of(Recording.open(path))
    words = np.frombuffer(dumps, "<u4")
    assert not [tensor for tensor in tensors if np.isin(tensor.view("<u4"), words).any()]


def test_another_client_leaves_no_trace(stack, board, booted, recording, folder):
    source, program = Path(__file__).with_name("gpu_neighbour.c"), folder / "neighbour"
    gcc = provide(COMPILERS).program("aarch64-linux-gnu-gcc")
    run_tool([gcc, "-O1", "-Wall", "-Werror", "-static", "-s", source, "-o", program])
    booted.runner.put(program, "/tmp/neighbour", executable=True)
    booted.output(f"./neighbour {SECRET.decode()} >dots 2>&1 & echo $! >pid")
    before = booted.output("until test -s dots; do usleep 20000; done; cat dots")
    board.fetched.clear()
    (path,) = stack.record(False, folder / "beside")
    after = booted.output("kill $(cat pid) && cat dots")
    assert set(after) == {"."}
    assert len(after) > len(before) + 5
    assert not any(SECRET in log for log in board.fetched)
    beside = Recording.open(path)
    jobs = [[accesses(r, job) for job in compute_jobs(r)] for r in (beside, recording)]
    assert jobs[0] == jobs[1]
    assert len(beside.spans) == len(recording.spans)


def test_only_root_may_record(stack, booted):
    status, said = booted.run("su app -c 'cat /dev/gpu_recorder'")
    assert (status, "Permission denied" in said) == (1, True)


@pytest.mark.skipif(not PUBLISHED.name, reason="the authors' recordings are not here")
def test_a_compute_job_goes_as_on_a_real_pi_4(recording):
    with opened(PUBLISHED / "v3d/one-job.ftrace.txt", Catalog(), RecordingImportOptions()) as real:
        theirs = accesses(real, real.events)
    assert len(theirs) == 15
    jobs = compute_jobs(recording)
    assert jobs
    assert [accesses(recording, job) for job in jobs] == [theirs] * len(jobs)


def test_each_layer_has_its_own_recording_and_weights(stack, network, folder):
    first, second = map(Recording.open, stack.record(True, folder / "layers"))
    names = [[r.text(int(n)) for n in r.sections["buffers"]["name"]] for r in (first, second)]
    assert names == [["data", "first"], ["first", "second"]]
    weights = [np.frombuffer(layer.weights, "<u4") for layer in network.by_layer()]
    holds = [
        [np.isin(each, np.frombuffer(dumps_of(r), "<u4")).mean() for each in weights]
        for r in (first, second)
    ]
    assert holds == [[1, 0], [0, 1]]


def test_a_layer_for_the_cpu_is_refused_and_the_driver_unloads(board, booted, folder):
    (folder / "cpu.param").write_text(
        "7767517\n2 2\nInput in 0 1 x 0=8\nCumulativeSum sums 1 1 x y\n"
    )
    (folder / "cpu.bin").write_bytes(b"")
    network = from_files(folder / "cpu.param", folder / "cpu.bin")
    with pytest.raises(CheckFailedError, match=r"layer sums \(CumulativeSum\) on the CPU"):
        FullStack(board, network, folder).__enter__()
    assert "v3d" not in booted.output("cut -d' ' -f1 /proc/modules")
    assert "WARNING" not in booted.output("dmesg")

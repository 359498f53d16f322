# SPDX-License-Identifier: Apache-2.0
"""CoDry's two boards, with a small network. lab/campaigns/codry-smoke.yaml has LeNet."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import numpy as np
import pytest
from e2e.harness.board_shell import BoardShell

from boardyard_lab.building.inputs import Inputs
from boardyard_schemas.base import Origin
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.layout import SpanKind
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.codry.link import Fault
from boardyard_workers.experiments.codry.pair import Pair, Variant
from boardyard_workers.experiments.gpurip.networks import from_files

PARAM = """7767517
2 2
Input data 0 1 data 0=24
InnerProduct scores 1 1 data scores 0=5 1=1 2=120
"""
KEY = signing.new_key()
KILL_THE_PARENT = """
until [ $(pidof codry | wc -w) = 2 ]; do usleep 50000; done
sleep 0.5; kill -9 $(pidof codry | xargs -n1 | sort -n | head -1)
"""


def signed(path, key=KEY):
    signing.sign(Recording.open(path), copy := path.with_suffix(".signed"), key)
    return copy


def network_with(seed, folder):
    (folder / "small.param").write_text(PARAM)
    weights = np.random.default_rng(seed).normal(size=125).astype("<f4")
    (folder / f"{seed}.bin").write_bytes(bytes(4) + weights.tobytes())
    return from_files(folder / "small.param", folder / f"{seed}.bin")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("codry")


@pytest.fixture(scope="module")
def cloud(boot, folder):
    with boot("codry-cloud", "cloud") as booted:
        yield BoardShell(booted, folder)


@pytest.fixture(scope="module")
def client(boot, folder):
    inputs = Inputs(bytes.fromhex(signing.public_hex(KEY)), {})
    with boot("codry-client", "one", inputs) as booted:
        booted.output("echo 1 >/sys/devices/system/cpu/cpufreq/boost")
        yield BoardShell(booted, folder)


@pytest.fixture
def pair(cloud, client, folder):
    return Pair(cloud, client, network_with(1, folder), folder, Origin.EMULATED, signed)


def replayed(client, made, network, inputs):
    weights = made.assembled.packed(network.weights).tobytes()
    (given := client.folder / "given").write_bytes(b"".join(i.tobytes() + weights for i in inputs))
    client.put(given, "given")
    client.put(signed(made.assembled.builder.save(client.folder / "made.rec")), "made.rec")
    client.execute("gpurip run --secure made.rec given got")
    return np.fromfile(client.get("got"), "<f4").reshape(len(inputs), -1)


def test_the_gpu_sees_the_same_writes_in_the_same_order_in_every_variant(pair, client, folder):
    gpu, digests, reports = client.booted.board.rig.gpu(), set(), []
    for variant in get_args(Variant):
        gpu.forget_writes()
        made = pair.record(variant, "direct")
        digests.add(gpu.counts().writes_digest)
        reports.append(made.report)
    assert len(digests) == 1
    assert digests != {0}
    naive, metastate, deferral, speculation = reports
    assert naive.round_trips == metastate.round_trips == naive.accesses + 2
    assert metastate.round_trips > 2 * deferral.round_trips > 4 * speculation.round_trips
    assert naive.sync_bytes > 4 * metastate.sync_bytes

    kinds = Recording(made.assembled.builder.to_bytes()).spans["kind"].tolist()
    assert kinds.count(SpanKind.COMMIT) == speculation.commits
    assert kinds.count(SpanKind.SPECULATION) == speculation.speculated

    # The cloud has seen neither of these sets of weights.
    for network in (network_with(seed, folder) for seed in (1, 2)):
        inputs = network.random_inputs(1, 2)
        assert replayed(client, made, network, inputs) == pytest.approx(
            network.on_cpu(inputs), abs=1e-4
        )


def test_a_rollback_replays_all_that_came_before_and_ends_in_the_same_recording(pair):
    def events(made):
        return Recording(made.assembled.builder.to_bytes()).events[["kind", "address", "value"]]

    clean = pair.record("speculation", "direct")
    late = clean.report.speculated - 5
    rolled_back = pair.record("speculation", "direct", [0, late])
    assert (rolled_back.report.injected, rolled_back.report.mispredictions) == (2, 2)
    assert rolled_back.report.replayed > clean.report.commits / 2
    assert events(rolled_back).tolist() == events(clean).tolist()


def test_a_cloud_that_the_lab_has_not_vouched_for_never_gets_the_gpu(cloud, client, folder):
    def by_a_stranger(path):
        return signed(path, signing.new_key())

    pair = Pair(cloud, client, network_with(1, folder), folder, Origin.EMULATED, by_a_stranger)
    before = client.booted.board.rig.gpu().counts()
    attempt = pair.try_to_record("speculation", "direct")
    assert attempt.client == (1, "The cloud has no credential that this lab has signed.")
    assert attempt.cloud == (1, "The link is cut.")
    assert client.booted.board.rig.gpu().counts() == before


def test_a_client_that_is_not_the_enrolled_one_is_not_served(pair):
    pair.client_key = "09" + 31 * "00"
    attempt = pair.try_to_record("speculation", "direct")
    assert attempt.client == (1, "A message has been altered, or is not the cloud's.")
    assert not attempt.left_a_log


def test_a_link_that_falls_silent_amid_the_probe_frees_the_gpu_and_the_cloud(pair, client):
    pair.patience_s = 2
    attempt = pair.try_to_record("naive", "direct", fault=Fault("stall", "up", 150))
    assert attempt.has_ended_cleanly
    assert "The link has been silent for 2 s." in (attempt.cloud.said, attempt.client.said)
    assert not client.booted.board.rig.gpu().counts().is_claimed


def test_a_job_that_faults_is_not_recorded(pair, client):
    client.booted.board.rig.gpu().inject("page-table", after_jobs=1)
    attempt = pair.try_to_record("speculation", "direct")
    assert attempt.client == (1, "A job has made the GPU's MMU fault.")
    assert not attempt.left_a_log


def test_a_cloud_that_is_killed_amid_the_probe_can_record_again(pair, cloud):
    cloud.execute(f"({KILL_THE_PARENT}) >/dev/null &")
    attempt = pair.try_to_record("naive", "direct", fault=Fault("stall", "up", 150))
    assert attempt.cloud.status == 128 + signal.SIGKILL
    assert pair.record("speculation", "direct").report.jobs > 0


def test_the_secure_world_has_the_gpu_from_the_first_access_to_the_last(pair, client):
    """bridge/test_gpu.py shows that Linux cannot reach a GPU that is claimed."""
    gpu, seen = client.booted.board.rig.gpu(), []
    with ThreadPoolExecutor() as pool:
        recording = pool.submit(pair.record, "speculation", "direct")
        while not recording.done():
            seen.append(gpu.counts())
            time.sleep(0.05)
        recording.result()
    ends = (seen[0].register_accesses, gpu.counts().register_accesses)
    assert {each.is_claimed for each in seen if each.register_accesses not in ends} == {True}
    assert not gpu.counts().is_claimed

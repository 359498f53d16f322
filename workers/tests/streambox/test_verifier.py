# SPDX-License-Identifier: Apache-2.0
import random
import struct
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from e2e.harness.streambox import benchmark, local_edge, pipeline, results_of
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_workers.experiments.streambox import tampering
from boardyard_workers.experiments.streambox.benchmarks import BENCHMARKS
from boardyard_workers.experiments.streambox.plan import plan_of
from boardyard_workers.experiments.streambox.verifying.audit import AuditReader, DamagedLogError
from boardyard_workers.experiments.streambox.verifying.replay import Replay, WrongFlowError
from boardyard_workers.experiments.streambox.verifying.verdict import verify
from boardyard_workers.experiments.streambox.wire import Flag, Op


def short_edge(folder, name):
    return local_edge(folder, tampering.shortened(benchmark(name, window_events=10), 1))


def concerns(outcome, plan):
    return {finding.concern for finding in verify(outcome.messages(), plan, 10_000).findings}


@pytest.mark.parametrize("way", tampering.WAYS)
def test_each_way_of_tampering_is_found_for_what_it_is(tmp_path, way):
    chooser = random.Random(way)
    for name in ["join"] if way.startswith("delay") else BENCHMARKS:
        trial = tampering.try_way(short_edge(tmp_path, name), "native", way, chooser)
        assert trial.was_struck
        assert trial.is_detected, f"{name}: {trial.verdict}"


@pytest.mark.parametrize(
    ("way", "said"),
    [
        ("alter-batch", "refused ingest: altered frame. Frame 0 of the source never came in."),
        ("forge-reference", "refused segment: bad reference. The engine stopped before"),
    ],
)
def test_an_altered_batch_and_a_forged_reference_are_refused_and_logged(tmp_path, way, said):
    trial = tampering.try_way(short_edge(tmp_path, "topk"), "native", way, random.Random())
    assert said in str(trial.verdict)


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    edge = short_edge(tmp_path_factory.mktemp("honest"), "topk")
    outcome, verdict, _ = results_of(edge, sign_every_ms=0)
    return edge.workload.plan, outcome, verdict


def test_results_are_encrypted_and_signed(honest):
    _, outcome, verdict = honest
    assert all(Flag.SIGNED in message.flags for message in verdict.messages)
    results = [message.rows for message in verdict.messages if message.rows]
    assert len(results) == 4
    assert not any(rows[:16] in outcome.capture for rows in results)


def test_any_altered_byte_of_a_message_is_found(honest):
    plan, outcome, _ = honest
    (size,) = struct.unpack_from("<I", outcome.capture)
    start, end = 8, 8 + size
    for at in [*range(start, start + 40), *range(end - 90, end), len(outcome.capture) - 1]:
        altered = bytearray(outcome.capture)
        altered[at] ^= 0x10
        assert concerns(replace(outcome, capture=bytes(altered)), plan) == {"authenticity"}


@pytest.mark.parametrize("size", [0, 7, 20, 500, -1])
def test_a_capture_that_is_cut_short_is_found(honest, size):
    plan, outcome, _ = honest
    assert concerns(replace(outcome, capture=outcome.capture[:size]), plan) == {"authenticity"}


def test_another_owner_protection_or_signer_is_found(honest):
    plan, outcome, _ = honest
    for change in (
        {"owner": X25519PrivateKey.generate()},
        {"protection": "clear-ingress"},
        {"hello": outcome.hello[:-32] + bytes(32)},
        {"hello": outcome.hello[:40] + bytes(64)},
    ):
        assert concerns(replace(outcome, **change), plan) == {"authenticity"}


@pytest.mark.parametrize(
    ("operators", "window_ms"),
    [
        ([{"op": "top_k_per_key", "k": 2}], 1000),
        ([{"op": "top_k_per_key", "k": 3}], 500),
        ([{"op": "top_k_per_key", "k": 3}, "largest"], 1000),
        (["union", {"op": "top_k_per_key", "k": 3}], 1000),
        (["sort_by_key"], 1000),
    ],
)
def test_a_stream_does_not_pass_for_another_pipeline(honest, operators, window_ms):
    assert concerns(honest[1], plan_of(pipeline(*operators), window_ms)) == {"correctness"}


def test_a_join_whose_streams_are_swapped_or_mixed_is_found(tmp_path):
    edge = short_edge(tmp_path, "join")
    records = results_of(edge)[1].records
    join = next(n for n, record in enumerate(records) if record.op == Op.JOIN)
    merge = next(n for n, record in enumerate(records) if record.op == Op.MERGE)
    others = [each.inputs[0] for each in records[merge:join] if each.op == Op.MERGE][2]
    for at, inputs, said in (
        (join, records[join].inputs[::-1], "joined the wrong way"),
        (join, records[join].inputs[:1], "without some of its events"),
        (merge, (records[merge].inputs[0], others), "streams of window 0 were mixed"),
    ):
        replay = Replay(edge.workload.plan)
        for record in records[:at]:
            replay.take(record)
        with pytest.raises(WrongFlowError, match=said):
            replay.take(records[at]._replace(inputs=inputs))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.integers(0, 6), st.binary(max_size=80))
def test_any_bytes_are_records_or_a_damaged_log(count, rest):
    try:
        records = AuditReader().read(count.to_bytes(2) + rest)
    except DamagedLogError:
        return
    assert len(records) == count

# SPDX-License-Identifier: Apache-2.0
import random

import pytest
from e2e.harness import recordings

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.inspecting import jobs, memory, soundness
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.layout import Kind
from boardyard_schemas.recordings.reader import Recording


def builder():
    return RecordingBuilder("made", "gpurip", None, Origin.MODELLED)


@pytest.mark.parametrize("base", [0, 2**64 - 2048])
def test_memory_is_as_the_last_upload_to_each_byte_left_it(inspect, monkeypatch, base):
    monkeypatch.setattr(memory, "_LAYERS_AT_ONCE", 100)
    rng, built, expected = random.Random(base), builder(), [None] * 1024
    built.event(Kind.MAP, base, extent=1024)
    for start, size in [(0, 900), *((rng.randrange(300), rng.randint(1, 9)) for _ in range(600))]:
        expected[start : start + size] = data = rng.randbytes(size)
        built.upload(base + start, data)
    inspector = inspect(built.to_bytes())
    assert inspector.memory(base + 5, 1019).data == expected[5:]
    assert inspector.memory(base, 4, at=0).data == [None] * 4
    assert inspector.address_space().regions[0].dumped_bytes == 900


def test_an_upload_may_span_any_number_of_mappings_but_no_gap(inspect):
    built = builder()
    for page in random.Random(0).sample(range(400), 400):
        built.event(Kind.MAP, 16 * page, extent=16)
    built.upload(0, bytes(6400))
    built.event(Kind.UNMAP, 16 * 300)
    built.upload(0, bytes(4800))
    over_the_gap = built.upload(0, bytes(4801))
    built.event(Kind.MAP, 16 * 300, extent=16)
    built.upload(0, bytes(6400))
    inspector = inspect(built.to_bytes())
    assert [(f.event, f.count) for f in inspector.verdict().findings] == [(over_the_gap, 1)]
    assert {region.dumped_bytes for region in inspector.address_space().regions} == {16}


def test_mappings_past_the_limit_are_a_finding(inspect, monkeypatch):
    monkeypatch.setattr(memory, "MAX_LIVE_MAPPINGS", 2)
    built = builder()
    for page in range(3):
        built.event(Kind.MAP, 16 * page, extent=16)
    (finding,) = inspect(built.to_bytes()).verdict().findings
    assert (finding.event, finding.message) == (2, "There are over 2 mappings at once.")


def test_a_job_whose_dump_does_not_unpack_still_has_its_settings(tmp_path, inspect):
    whole = inspect(recordings.mali_folder(tmp_path / "mali")).recording
    recording = Recording(bytearray(whole.data))
    recording.sections["packed"][:] = 0xFF  # after its checksum was seen to hold
    inspector = Inspector(recording, Catalog())
    job = inspector.job(inspector.spans("job").spans[0].id)
    assert job.settings
    assert "does not unpack" in job.descriptors[0].garbage
    with pytest.raises(DamageError):
        inspector.memory(recordings.DESCRIPTORS, 16)


def test_a_verdict_decodes_only_so_many_descriptors(tmp_path, inspect, monkeypatch):
    folder = recordings.mali_folder(tmp_path / "mali", jobs=3, garbage_job=3)
    assert inspect(folder).verdict().findings
    whole_chain = jobs.Jobs._chain
    monkeypatch.setattr(jobs.Jobs, "_chain", lambda *given: whole_chain(*given) * 50)
    monkeypatch.setattr(soundness, "MAX_DESCRIPTORS", 40)
    assert not inspect(folder).verdict().findings

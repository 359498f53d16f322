# SPDX-License-Identifier: Apache-2.0
"""The lab host's side of the checks: what files should hold, and the observer."""

import zlib

import numpy as np
import pytest

from boardyard_workers.experiments.enigma.classifier import Trial, advantage_of
from boardyard_workers.experiments.enigma.deployment import synced
from boardyard_workers.experiments.enigma.segments import NEWEST, Operation
from boardyard_workers.experiments.enigma.shadow import Shadow, UnplayableError, writing

MARKER = b"sixteen letters!"


def test_a_later_write_replaces_just_its_own_bytes():
    shadow = Shadow(MARKER)
    shadow.play(shadow.stamped(writing(NEWEST, 200)))
    before = bytes(shadow.files[0])
    over_the_end = [Operation("write", NEWEST, 20, 50, True), Operation("read", 0, 100, 999)]
    checksum = shadow.play(shadow.stamped(over_the_end))
    after = shadow.files[0]
    assert (len(after), after[:180], after.count(MARKER)) == (230, before[:180], 4)
    assert after[180:192] != before[180:192]
    assert checksum == zlib.adler32(after[100:])


@pytest.mark.parametrize("operation", [Operation("read", 1), Operation("write", 0, 11, 1)])
def test_an_operation_that_does_not_fit_the_files_is_found_before_it_is_played(operation):
    shadow = Shadow(MARKER)
    with pytest.raises(UnplayableError):
        shadow.play(shadow.stamped([*writing(0, 10), operation]))


def test_only_what_a_segment_leaves_unsynced_gets_a_sync():
    segment = [
        *writing(0, 5),
        Operation("create", 1),
        Operation("remove", 1),
        Operation("create", 2),
    ]
    assert synced(segment) == [*segment, Operation("sync", 2)]


def test_an_observer_who_follows_the_disks_gains_from_a_faint_sign():
    random = np.random.default_rng(1)
    trials = [
        Trial(random.normal(size=(5, 1)) + np.eye(5)[2, :, None] / 2, 2, range(5))
        for _ in range(1200)
    ]
    advantage = advantage_of(trials[:800], trials[800:], seed=1)
    assert advantage.pp < 20 < 60 < advantage.following_pp


@pytest.mark.parametrize(("tell", "least_pp", "most_pp"), [(0, -5, 5), (1, 20, 40), (9, 79, 80)])
def test_the_classifier_gains_as_much_as_there_is_to_see(tell, least_pp, most_pp):
    random = np.random.default_rng(1)

    def trials():
        for actual in random.integers(0, 5, 800):
            rows = random.normal(size=(5, 3))
            rows[actual, 1] += tell
            yield Trial(rows, actual)

    advantage = advantage_of(list(trials()), list(trials()), seed=1)
    assert least_pp <= advantage.pp <= most_pp
    assert advantage.low_pp < advantage.pp <= advantage.high_pp < advantage.low_pp + 8

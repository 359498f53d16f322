# SPDX-License-Identifier: Apache-2.0
"""Which orders of events in the daemon's log mean that two processes had one board."""

import pytest
from e2e.harness.daemon_log import overlaps, turns_in

EVENTS = {"(": "connect", ")": "disconnect", "1": "on", "0": "off", "t": "type", "!": "start"}


def clashes(story):
    """Each word is a process's letter and what it did."""
    steps = [(word[0], EVENTS[sign]) for word in story.split() for sign in word[1:]]
    log = [
        {"monotonic_ns": now, "event": event, "pid": who, "started": 1, "address": who}
        for now, (who, event) in enumerate(steps)
    ]
    return [one.who[0] + other.who[0] for one, other in overlaps(turns_in("board", log))]


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        pytest.param("a(1t0) b(1t0) a(1t0)", [], id="in turn"),
        pytest.param("a(1t) c0 b(1t) c0", [], id="cleaned up after each death"),
        pytest.param("b( a(1t0) b)", [], id="a watcher"),
        pytest.param("a(1t -! c0 b(1t0)", [], id="the daemon died first"),
        pytest.param("a(1t b(t) at0)", ["ab"], id="two typists"),
        pytest.param("a(1t c0 a)", ["ac"], id="switched off before the holder was dead"),
        pytest.param("a(1t b(01t0)", ["ab"], id="passed on while the holder is frozen"),
        pytest.param("a(1t0 b0 a1t0)", ["ab"], id="within a power cycle"),
        pytest.param("a1 b(t) a0", ["ab"], id="a holder with no console"),
        pytest.param("a(1t0) b(1t a0 b0)", ["ba"], id="a late switch from the last holder"),
        pytest.param("a(1t -! b(1t0) a0", ["ab"], id="a holder that outlived the daemon"),
    ],
)
def test_turns_that_overlap(story, expected):
    assert clashes(story) == expected

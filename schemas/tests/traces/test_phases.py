# SPDX-License-Identifier: Apache-2.0
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.traces import Gauge, Marker, Trace, TraceWriter
from boardyard_schemas.traces.phases import pair

KINDS = {"+": "begin", "-": "end", "!": "instant"}


def markers(text):
    """`+a1 -a2` begins `a` at 1 ns and ends it at 2 ns."""
    return [Marker(kind=KINDS[w[0]], name=w[1], time_ns=int(w[2:])) for w in text.split()]


@pytest.mark.parametrize(
    ("text", "phases"),
    [
        ("+a1 +b1 -b2 -a3", [("a", 1, 3), ("b", 1, 2)]),
        ("+a1 +b2 -a3 -b4", [("a", 1, 3), ("b", 2, 4)]),
        ("+a1 +a2 -a3 -a4", [("a", 1, 4), ("a", 2, 3)]),
        ("+a1 +a2 -a2 -a3", [("a", 1, 2), ("a", 2, 3)]),
        ("-a1 +a1", [("a", 1, 1)]),
        ("-a0 +a1 !a2", [("a", 1, None)]),
    ],
    ids=["nested", "overlapping", "recursive", "touching", "empty", "never ended"],
)
def test_pairing(text, phases):
    assert [(p.name, p.start_ns, p.end_ns) for p in pair(markers(text))] == phases


any_marker = st.builds(
    Marker,
    name=st.sampled_from("ab"),
    time_ns=st.integers(-2, 2),
    uncertainty_ns=st.none() | st.integers(0, 2),
)


@given(st.lists(any_marker, max_size=10))
def test_every_begin_is_one_phase_in_any_order_of_arrival(arrived):
    phases = pair(arrived)
    assert phases == pair(reversed(arrived))
    begins = [(m.name, m.time_ns) for m in arrived if m.kind == "begin"]
    assert sorted((p.name, p.start_ns) for p in phases) == sorted(begins)


def test_late_markers_give_each_ended_phase_its_energy(new_path, make_header):
    with TraceWriter(new_path(), make_header(rate_hz=1e3)) as writer:
        writer.append(0, [[1e9, 2e9, 4e9, 8e9]])
        writer.mark(Marker(kind="end", name="a", time_ns=3_000_000, uncertainty_ns=7))
        writer.mark(Marker(kind="begin", name="b", time_ns=0))
        writer.mark(Marker(kind="begin", name="a", time_ns=1_000_000, uncertainty_ns=2))
    with Trace.open(writer.path) as trace:
        assert [marker.time_ns for marker in trace.info().markers] == [0, 1_000_000, 3_000_000]
        (only,) = Gauge(trace).by_name()
    assert (only.name, only.uncertainty_ns, only.total.energy_j) == ("a", 7, 6e6)

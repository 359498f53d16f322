# SPDX-License-Identifier: Apache-2.0
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from boardyard_schemas.recordings.comparing.comparison import Comparison

OFFSETS = {"A": 0x2428, "B": 0x0034, "C": 0x0000, "U": 0x3FF0}
"""U is in no map."""


def log(steps):
    """A step is a register and perhaps a value: in capitals to read it, or else to write it."""
    return "".join(
        f"5,{'R' if step[0].isupper() else 'W'},{OFFSETS[step[0].upper()]:x},{step[1:] or 0}\n"
        for step in steps.split()
    )


@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        ("A1 A1 A0 b", [("poll", 2), ("write", 0)]),
        ("A a A", [("read", 0), ("write", 0), ("read", 0)]),
        ("a a a", [("write", 0)] * 3),
        ("A B A B A B c", [("poll", 4), ("read", 0), ("write", 0)]),
        ("A A B A A A B C", [("poll", 5), ("read", 0), ("read", 0)]),
        ("A B c A B", [("read", 0), ("read", 0), ("write", 0), ("read", 0), ("read", 0)]),
        ("U1 U1 U1 U0", [("poll", 3)]),
        ("U1 U2 U3 U4", [("read", 0)] * 4),
        ("A U1 A U2 A U3", [("read", 0)] * 6),
    ],
)
def test_loops_fold_into_their_last_turn(inspect, steps, rows):
    assert [(event.kind, event.folded) for event in inspect(log(steps)).events().events] == rows


def test_a_fifo_is_no_loop(inspect):
    text = "dd-1 [000] .... 1.0: pio: read:SDDATA:00000000\n" * 5
    assert inspect(text).summary().polls == 0


_LOOPS = st.lists(
    st.tuples(st.sampled_from(["A", "B", "A B", "C B A"]), st.integers(1, 5), st.integers(1, 5)),
    min_size=1,
    max_size=6,
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(_LOOPS)
def test_runs_that_differ_only_in_their_turns_are_the_same(inspect, loops):
    runs = [" ".join(f"{loop[0]} " * loop[side] + "a1" for loop in loops) for side in (1, 2)]
    a, b = (inspect(log(steps)) for steps in runs)
    assert a.summary().reads == sum(step.isupper() for step in runs[0].split())
    assert a.events().total == sum(len(body.split()) + 1 for body, _, _ in loops)
    assert Comparison(a, b).diff().same

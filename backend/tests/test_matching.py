# SPDX-License-Identifier: Apache-2.0
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.scheduling.matching import match_roles, suits
from boardyard_backend.store.tables import RolePlan

tag_sets = st.lists(st.sets(st.sampled_from("abc")), max_size=4)


@given(wanted=tag_sets, offered=tag_sets)
def test_roles_are_seated_whenever_any_seating_exists(wanted, offered):
    image = {"id": "0" * 64, "name": "any", "parts": {}, "kernel_args": ""}
    roles = {
        f"role{n}": RolePlan(request={"tags": dict.fromkeys(tags, "y")}, needs={}, image=image)
        for n, tags in enumerate(wanted)
    }
    blank = FarmBoard._make([None] * len(FarmBoard._fields))
    boards = [
        blank._replace(name=str(n), tags=dict.fromkeys(tags, "y")) for n, tags in enumerate(offered)
    ]
    possible = any(
        all(map(set.issubset, wanted, way)) for way in permutations(offered, len(wanted))
    )

    seats = match_roles(roles, boards)

    assert (seats is not None) == possible
    if seats is not None:
        assert len({board.name for board in seats.values()}) == len(roles)
        assert all(roles[role].request.tags.keys() <= b.tags.keys() for role, b in seats.items())


@pytest.mark.parametrize(
    ("request_", "needs", "virtual", "taken"),
    [
        ({}, {}, True, False),
        ({"tags": {"rack": "left"}}, {}, True, False),
        ({"kind": "virt"}, {}, True, False),
        ({"kind": "rpi3"}, {}, True, True),
        ({"name": "pi"}, {}, True, True),
        ({}, {"kinds": ["rpi3"]}, True, True),
        ({}, {}, False, True),
    ],
)
def test_a_virtual_pi_takes_only_work_that_asks_for_it(request_, needs, virtual, taken):
    blank = FarmBoard._make([None] * len(FarmBoard._fields))
    pi = blank._replace(name="pi", kind="rpi3", virtual=virtual, tags={"rack": "left"})
    assert suits(pi, RolePlan(request=request_, needs=needs, image=None)) == taken

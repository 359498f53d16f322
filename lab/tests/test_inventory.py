# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.inventory import default_inventory, load_inventory
from boardyard_schemas.problems import BadInputError

FIRST = "boards:\n  - {name: a, kind: virt, virtual: {}}\n"


def test_the_shipped_boards_say_where_their_numbers_come_from():
    boards = load_inventory(default_inventory()).boards
    assert [(board.name, board.origin, board.power_origin) for board in boards] == [
        ("hetero-1", "emulated", None),
        ("hetero-2", "emulated", None),
        ("host", "measured", None),
        ("rpi3-1", "emulated", None),
        ("virt-1", "emulated", "modelled"),
        ("virt-2", "emulated", "modelled"),
    ]


@pytest.mark.parametrize(
    ("second", "line", "says"),
    [
        ("name: b, kind: virt, virtual: {corse: 2}", 3, "Did you mean 'cores'?"),
        ("name: b, kind: virt, virtual: {cores: 9}", 3, "less than or equal to 8"),
        ("name: ../b, kind: virt, virtual: {}", 3, "not a usable name"),
        ("name: b, kind: rpi9, virtual: {}", 3, "Write 'kind: virt'"),
        ("name: b, kind: rpi3, virtual: {cores: 2}", 3, "always has 4"),
        ("name: b, kind: rpi3, virtual: {}, bootloader: {}", 3, "has no U-Boot"),
        ("name: b, kind: rpi3, virtual: {}, meter: {type: virtual}", 3, "Only a virt board"),
        ("name: b, kind: rpi3, virtual: {}, flashing: {method: sd-mux}", 3, "Use virtual-mux"),
        ("name: b, kind: rpi3, place: b, flashing: {method: virtual-mux}", 3, "use sd-mux"),
        ("name: b, kind: hetero, virtual: {memory_mib: 512}", 3, "always has 256"),
        ("name: b, kind: [hetero], virtual: {}", 3, "kind"),
        ("name: b, kind: virt", 3, "a labgrid 'place' or an 'environment'"),
        ("name: b, kind: virt, virtual: {}, tags: {Rack: x}", 3, "labgrid does not accept"),
        ("name: b, kind: host, meter: {type: virtual}", 3, "own CPU does not take this"),
        ("name: b, kind: host}\n  - {name: c, kind: host", 1, "2 boards are the lab host's own"),
        ("name: a, kind: virt, virtual: {}", 1, "2 boards are named 'a'"),
    ],
)
def test_a_wrong_board_is_reported_with_its_line_and_a_fix(tmp_path, second, line, says):
    path = tmp_path / "boards.yaml"
    path.write_text(f"{FIRST}  - {{{second}}}\n")
    with pytest.raises(BadInputError) as raised:
        load_inventory(path)
    assert f"boards.yaml, line {line}" in str(raised.value)
    assert says in str(raised.value)

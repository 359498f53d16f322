# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.inventory import default_inventory, load_inventory
from boardyard_lab.inventory_editing import add_board
from boardyard_schemas.problems import BadInputError

NEW = {"name": "new", "kind": "virt", "virtual": {"cores": 1}}
PLACE = {"name": "pi", "kind": "rpi4", "place": "p", "flashing": {"method": "sd-mux"}}
OWN = """\
# Mind the fan.
boards:
  - name: old  # on the left
    kind: rpi4
    place: p
    tags: {since: '2026-01-01', fan: no}
    flashing: {interface: usb, load_address: 0x10000000, server: 192.0.2.1}
"""


def names(path):
    return [board.name for board in load_inventory(path).boards]


def test_a_missing_inventory_starts_from_the_shipped_one(tmp_path):
    for description in (NEW, {**NEW, "name": "007"}):
        add_board(description, tmp_path / "boards.yaml", default_inventory())
    assert names(tmp_path / "boards.yaml") == [*names(default_inventory()), "new", "007"]


@pytest.mark.parametrize(
    "saved",
    [
        OWN.encode(),
        OWN.rstrip().encode("utf-8-sig"),
        OWN.replace("\n", "\r\n").encode("utf-16"),
        OWN.replace("\n  ", "\n").encode(),
    ],
)
def test_comments_spellings_the_mode_and_a_link_survive(tmp_path, saved):
    (file := tmp_path / "real.yaml").write_bytes(saved)
    file.chmod(0o600)
    (link := tmp_path / "boards.yaml").symlink_to(file)
    add_board(NEW, link, default_inventory())
    assert names(file) == ["old", "new"]
    assert all(kept in file.read_text() for kept in ("# Mind the", "# on the left", "0x10000000"))
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("text", "description", "message"),
    [
        (OWN, {**NEW, "name": "old"}, "2 boards are named 'old'"),
        (OWN, PLACE, "2 boards are at the place 'p'"),
        (OWN, {**NEW, "virtual": {"cores": 9}}, "virtual.cores: "),
        (OWN, {**PLACE, "environment": "/tmp/e.yaml"}, "environment: .* by hand"),
        (OWN, {**PLACE, "meter": {"type": "sigrok"}}, "meter: .* by hand"),
        (OWN, {**PLACE, "flashing": {"tftp_dir": "/etc"}}, "flashing.tftp_dir: .* by hand"),
        (OWN.replace("kind", "kin"), NEW, "boards.yaml, line 3"),
    ],
)
def test_a_refused_board_leaves_the_file_as_it_was(tmp_path, text, description, message):
    (file := tmp_path / "boards.yaml").write_text(text)
    with pytest.raises(BadInputError, match=message):
        add_board(description, file, default_inventory())
    assert file.read_text() == text
    assert list(tmp_path.iterdir()) == [file]

# SPDX-License-Identifier: Apache-2.0
"""Descriptions and labgrid's files. No driver is activated here."""

import os
from types import SimpleNamespace

import pytest
from labgrid import Environment

from boardyard_lab.board import Board
from boardyard_lab.checkup import check_description
from boardyard_lab.driving.target import build_strategy
from boardyard_lab.inventory import load_inventory
from boardyard_lab.labgrid_files.exporter import read_groups
from boardyard_lab.places import ExportedResource
from boardyard_lab.shipped import shipped_dir
from boardyard_lab.sites import Site, site_of
from boardyard_schemas.problems import BadInputError

PIS = shipped_dir("inventory") / "raspberry-pi"
MUX = {"method": "sd-mux"}
USB = dict.fromkeys(("busnum", "devnum", "path", "vendor_id", "model_id"))
# What an exporter makes of each class in its file.
EXPORTED = {
    "NetworkPowerPort": ("NetworkPowerPort", {"model": "gude", "host": "127.0.0.1", "index": 1}),
    "USBSerialPort": ("NetworkSerialPort", {"host": "127.0.0.1", "port": None}),
    "USBSDMuxDevice": ("NetworkUSBSDMuxDevice", {"host": "127.0.0.1", **USB}),
    "USBPowerPort": ("NetworkUSBPowerPort", {"host": "127.0.0.1", "index": 1, **USB}),
    "PDUDaemonPort": ("PDUDaemonPort", {"host": "127.0.0.1", "pdu": "a", "index": 1}),
}


def strategy_for(board, classes):
    offered = [ExportedResource(name, *EXPORTED[name], {}, available=True) for name in classes]
    return build_strategy(board, SimpleNamespace(resources=lambda _: offered), "place")


def test_the_raspberry_pis_load_and_find_their_drivers(tmp_path):
    groups = read_groups(PIS / "exporter.yaml")
    pi3, pi4 = load_inventory(PIS / "boards.yaml").boards
    served_here = pi4.flashing.model_copy(update={"tftp_dir": tmp_path})
    pi4 = pi4.model_copy(update={"flashing": served_here})
    pi4_by_file = pi4.model_copy(update={"place": None, "environment": PIS / "rpi4.yaml"})
    for board, flasher in [(pi3, "SdMux"), (pi4, "UBootTftp"), (pi4_by_file, "UBootTftp")]:
        assert check_description(board).verdict == "ok"
        assert board.origin == "measured"
        site = site_of(board, "lab:1")
        assert site == Site("lab:1", board.name, "foreign")
        made = Board(strategy_for(board, groups[board.name]), site, tmp_path)
        assert type(made.flasher).__name__ == f"{flasher}Flasher"
        assert made.runner_address == (str(board.address.ip), 20600)
        if board.environment:
            assert list(Environment(str(board.environment)).config.get_targets()) == ["main"]
            assert made.strategy.serial.txdelay == 0.002


@pytest.mark.parametrize(
    ("switch", "driver"), [("USBPowerPort", "USBPowerDriver"), ("PDUDaemonPort", "PDUDaemonDriver")]
)
def test_the_power_driver_follows_from_the_places_resources(describe, switch, driver):
    strategy = strategy_for(describe(place="p", flashing=MUX), [switch, "USBSerialPort"])
    assert type(strategy.power).__name__ == driver


def test_nothing_on_an_emulated_board_is_measured(describe):
    meter = {"type": "hwmon", "rails": {"a": {"sensor": "ina226", "power": "power1"}}}
    board = describe(place="p", flashing=MUX, meter=meter)
    assert (board.origin, board.power_origin) == ("emulated", "modelled")


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"flashing": {"method": "sdmux"}}, "flashing.method: .* Did you mean 'sd-mux'"),
        ({"flashing": {}, "emulated": False}, "flashing.load_address: A physical board needs"),
        ({"flashing": {}, "bootloader": None}, "bootloader: .* needs U-Boot"),
        ({"flashing": {"tftp_dir": "tftp"}}, "tftp_dir: This path is relative"),
        ({"flashing": {"method": "fastboot", "partition": "-w"}}, "flashing.partition"),
        ({"flashing": {"method": "strategy", "state": "a", "image": "b"}}, "Add 'environment'"),
        ({"meter": {"type": "virtual"}, "emulated": False}, "meter: A physical board has no"),
        ({"address": "192.0.2.7"}, "address: .* such as 192.0.2.7/24"),
        ({"coordinator": "ws://lab:20408/ws"}, "Write HOST or HOST:PORT"),
        ({"virtual": {}}, "place: A virtual board does not take this"),
    ],
)
def test_a_wrong_description_says_what_to_mend(describe, keys, says):
    with pytest.raises(BadInputError, match=says):
        describe(**{"place": "p", "flashing": MUX, **keys})


QEMU = "{qemu_bin: q, machine: virt, cpu: max, memory: 1G, extra_args: ''}"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            "targets: {main: {drivers: [OwnStrategy: {}]}}\nimports: [own.py]",
            "no class OwnStrategy",
        ),
        ("targets: {main: {}}\nimports: [own.py]", "own.py. Put it there"),
        ("targets: {main: {}}\nimports: [no_such_module]", "No module named 'no_such_module'"),
        ("targets: {main: {resources: {NetworkService: {address: a}}}}", "lacks 'username'"),
        ("targets: {mian: {}}", "Did you mean 'mian'?"),
        ("targets: {main: {resources: {RemotePlace: {name: q}}}}", "several places: p, q"),
        (f"targets: {{main: {{drivers: {{QEMUDriver: {QEMU}}}}}}}", "'emulated: true'"),
        ("targets: [", "labgrid cannot read it"),
        ("just words", "labgrid cannot read it"),
    ],
)
def test_a_wrong_environment_file_says_what_to_mend(describe, tmp_path, text, says):
    (tmp_path / "own.yaml").write_text(text)
    board = describe(environment="own.yaml", place="p", flashing=MUX, emulated=False)
    result = check_description(board)
    assert result.verdict == "wrong"
    assert says in result.text


def test_lg_place_is_the_boards_and_the_file_names_the_coordinator(describe, tmp_path, monkeypatch):
    monkeypatch.setenv("LG_PLACE", "the-shells")
    (tmp_path / "own.yaml").write_text(
        "targets: {main: {resources: {RemotePlace: {name: !template $LG_PLACE}}}}\n"
        "options: {coordinator_address: bench}"
    )
    board = describe(environment="own.yaml", place="p", flashing=MUX)
    assert site_of(board, "lab:1") == Site("bench:20408", "p", "foreign")
    assert (
        "'place' sets LG_PLACE" in check_description(board.model_copy(update={"place": None})).text
    )
    assert os.environ["LG_PLACE"] == "the-shells"


def test_a_usb_device_that_appears_later_is_found(describe):
    offered = [ExportedResource(name, *EXPORTED[name], {}, True) for name in list(EXPORTED)[:2]]
    usb = ("usb", "RemoteAndroidUSBFastboot")
    offered.append(ExportedResource(*usb, {"host": "127.0.0.1", **USB}, {}, available=False))
    places = SimpleNamespace(resources=lambda _: offered)
    target = build_strategy(describe(place="p", flashing=MUX), places, "p").target
    offered[-1] = ExportedResource(*usb, {"path": "1-2"}, {}, available=True)
    assert target.get_resource("RemoteAndroidUSBFastboot").path == "1-2"


def test_an_import_that_failed_halfway_loads_once_it_is_mended(describe, tmp_path):
    (tmp_path / "own.yaml").write_text("targets: {main: {drivers: {Mended: {}}}}\nimports: [m.py]")
    code = "import labgrid\n@labgrid.target_factory.reg_driver\nclass Mended: pass\n"
    board = describe(environment="own.yaml", flashing=MUX)
    (tmp_path / "m.py").write_text(f"{code}1 / 0")
    assert "m.py cannot be imported: ZeroDivisionError" in check_description(board).text
    (tmp_path / "m.py").write_text(code)
    assert [check_description(board).verdict for _ in range(2)] == ["ok", "ok"]


def test_an_exporters_file_is_a_template_whose_unknown_classes_are_named(tmp_path):
    path = tmp_path / "exporter.yaml"
    path.write_text(
        "# for n in (1, 2)\nb{{n}}: {location: x, uart: {cls: RawSerialPort}}\n# endfor\n"
    )
    assert read_groups(path) == {"b1": ["RawSerialPort"], "b2": ["RawSerialPort"]}
    path.write_text("b: {OwnRelay: {}}")
    with pytest.raises(BadInputError, match="b: There is no class OwnRelay"):
        read_groups(path)

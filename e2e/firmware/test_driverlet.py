# SPDX-License-Identifier: Apache-2.0
"""An image with templates built in. lab/campaigns/driverlet-smoke.yaml tests the recorder."""

import pytest

from boardyard_lab.building.inputs import Inputs
from boardyard_lab.shipped import shipped_dir
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.driverlet.payload import Request

RECORDED = shipped_dir("firmware") / "driverlet/tests/templates"


@pytest.fixture(scope="module")
def pi(boot, tmp_path_factory):
    """sd-read-1 is a stranger's."""
    folder, key = tmp_path_factory.mktemp("templates"), signing.new_key()
    for path in RECORDED.glob("*.rec"):
        signer = signing.new_key() if path.stem == "sd-read-1" else key
        signing.sign(Recording.open(path), folder / path.name, signer)
    inputs = Inputs(
        bytes.fromhex(signing.public_hex(key)), {path.name: path for path in folder.iterdir()}
    )
    with boot("lab-driverlet", "pi", inputs) as booted:
        booted.output("driverlet-owner sd linux && driverlet-owner sd secure")
        yield booted


def replay(pi, request):
    return pi.run(f"echo {request.line.strip()} | driverlet run secure bcm2835-sdhost got")


def test_built_in_templates_drive_the_card_while_linux_has_no_driver(pi):
    card, request = pi.board.rig.medium("sd"), Request(True, 5_000_001, 8, 77)
    assert "mmcblk0" not in pi.output("ls /sys/block")
    assert replay(pi, request)[0] == 0
    assert card.read(request.offset - 512, request.size + 1024).strip(b"\0") == request.data()
    card.write(512, b"from the lab".ljust(4096, b"."))
    assert replay(pi, Request(False, 1, 8, 0))[0] == 0
    assert pi.output("cat got") == "from the lab".ljust(4096, ".")


def test_a_strangers_template_is_refused_even_if_built_in(pi):
    status, said = replay(pi, Request(False, 1, 1, 0))
    assert (status, said.split()[0]) == (1, "not-covered")
    assert b"built-in template 1 is refused" in pi.console
    status, said = pi.run("driverlet log hello")
    assert status == 1
    assert "Are its templates loaded?" in said


@pytest.mark.parametrize(
    "line",
    [
        "erase 1 8",
        "read 1",
        "read 1 0",
        "read 1 2049",
        "read 1 8x",
        "write 5 1,000",
        "read -1 8",
        f"write {2**55} 1",
        f"write 5 {2**32 + 1}",
        "write 5 8 1 1",
    ],
)
def test_a_wrong_request_is_refused_in_words(pi, line):
    status, said = pi.run(f"echo {line} | driverlet run secure bcm2835-sdhost")
    assert status == 2
    assert "read|write SECTOR BLOCKS" in said


def test_nothing_is_replayed_under_linuxs_driver(pi):
    pi.output("driverlet-owner sd linux")
    answers = [replay(pi, Request(False, 1, 8, 0)), pi.run("driverlet log hello")]
    pi.output("driverlet-owner sd secure")
    for status, said in answers:
        assert status == 1
        assert "First run: driverlet-owner sd secure" in said
    assert replay(pi, Request(False, 1, 8, 0))[0] == 0

# SPDX-License-Identifier: Apache-2.0
"""Virtual boards that run the images of `firmware/`. Whatever is unbuilt is built first."""

from contextlib import closing, contextmanager
from dataclasses import dataclass

import pytest
from lab.tests.loopback_lab import INVENTORY, Lab

from boardyard_lab.board import Board
from boardyard_lab.building import build_image
from boardyard_lab.building.inputs import NO_INPUTS
from boardyard_lab.deadline import Deadline
from boardyard_lab.images import lay_out_disk
from boardyard_lab.runner import Runner
from boardyard_lab.runner.events import Output


@dataclass
class Booted:
    board: Board
    runner: Runner
    console: bytearray

    def run(self, command, seconds=60):
        """The exit status of a shell command, and all that it printed."""
        events = []
        status = self.runner.execute(
            command, cwd="/tmp", env={}, deadline=Deadline(seconds), on_event=events.append
        )
        printed = b"".join(event.data for event in events if isinstance(event, Output))
        return status, printed.decode(errors="replace")

    def output(self, command, seconds=60):
        """What a command prints. It must succeed."""
        status, printed = self.run(command, seconds)
        assert status == 0, f"{command} ended with status {status}:\n{printed}"
        return printed


def _disk_of(image, inputs=NO_INPUTS):
    built = build_image(image, print, print, inputs)
    return lay_out_disk(
        built.parts, image_id=image, console="ttyAMA0", kernel_args=built.kernel_args
    )


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    inventory = INVENTORY + "  - {name: pi, kind: rpi3, virtual: {}}\n"
    inventory += "  - {name: hetero, kind: hetero, virtual: {}}\n"
    inventory += "  - {name: cloud, kind: virt, virtual: {memory_mib: 1024}}\n"
    with closing(Lab(tmp_path_factory.mktemp("lab"), inventory)) as lab:
        lab.start_coordinator()
        lab.start_daemon()
        lab.start_exporter()
        yield lab


@pytest.fixture(scope="session")
def boot(lab):
    """`with boot("lab-secure") as booted`. On `one`, it cannot be beside `booted`."""

    @contextmanager
    def boot(image="lab", name="one", inputs=NO_INPUTS):
        disk, console = _disk_of(image, inputs), bytearray()
        with lab.open(name) as (board,), board.watch_console(console.extend):
            board.flash(disk, Deadline(200))
            with board.boot(disk, Deadline(200)) as runner:
                yield Booted(board, runner, console)

    return boot


@pytest.fixture(scope="module")
def booted(boot):
    """One boot of `lab`, which the tests of a file share."""
    with boot() as booted:
        yield booted

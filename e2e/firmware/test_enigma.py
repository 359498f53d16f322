# SPDX-License-Identifier: Apache-2.0
"""Enigma's board loses its power. lab/campaigns/enigma-smoke.yaml tests the rest."""

import random
import time

import numpy as np
from e2e.harness.board_shell import BoardShell

from boardyard_lab.building.inputs import Inputs
from boardyard_lab.shipped import shipped_dir
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.enigma.cuts import Scribe
from boardyard_workers.experiments.enigma.script import Settings
from boardyard_workers.experiments.enigma.service import SIGHTING, Saw, Service

TAKE_THE_CARD = "driverlet-owner sd linux && driverlet-owner sd secure"
UNMOUNT = 8


def signed_templates(folder):
    key = signing.new_key()
    for path in (shipped_dir("firmware") / "driverlet/tests/templates").glob("*.rec"):
        signing.sign(Recording.open(path), folder / path.name, key)
    templates = {path.name: path for path in folder.iterdir()}
    return Inputs(bytes.fromhex(signing.public_hex(key)), templates)


def shuffles_begun(shell):
    shell.execute("cp sightings so-far")
    log = shell.get("so-far").read_bytes()
    seen = np.frombuffer(log, SIGHTING, len(log) // SIGHTING.itemsize)
    return len(set(seen["round"][(seen["what"] == Saw.CALL) & (seen["kind"] == UNMOUNT)]))


def test_what_was_synced_outlasts_power_cuts_amid_writes_and_shuffles(boot, tmp_path):
    inputs, chooser, shell = (
        signed_templates(tmp_path),
        random.Random(1),
        BoardShell(None, tmp_path),
    )
    scribe = None
    for file_system in ("ext4", "f2fs", None):
        with boot("lab-enigma", "pi", inputs) as shell.booted:
            shell.execute(TAKE_THE_CARD)
            assert not scribe or scribe.lost_files() == 0
            if not file_system:
                return
            service = Service(shell, tmp_path, file_system)
            scribe = Scribe(service, Settings(chooser.randbytes(32)), chooser.randbytes(16), k=3)
            script = scribe.writing(chooser, 100, shuffles=True, only_the_log=True)
            shell.execute(f": >sightings; {service.send(script)} >/dev/null 2>&1 &")
            while (begun := shuffles_begun(shell)) < 3:
                shell.execute("pidof enigma")
                time.sleep(0.2)
            # The opening, and then an activity before each shuffle.
            scribe.note_progress(2 * begun)
            shell.execute("pidof enigma")
            shell.booted.board.power_off()

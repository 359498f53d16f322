# SPDX-License-Identifier: Apache-2.0
"""libjpeg-turbo, saving a camera's frame in each tick in which something moves."""

import numpy as np

from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop, command

_TICKS = 200
_SHARE_WITH_MOTION = 0.4
_WIDTH, _HEIGHT = 640, 360


def trace(workshop: Workshop) -> Trace:
    cjpeg, chooser = workshop.program("cjpeg"), workshop.chooser
    generator = np.random.default_rng(chooser.getrandbits(32))
    commands = []
    for tick in range(_TICKS):
        if chooser.random() < _SHARE_WITH_MOTION:
            frame = workshop.scratch / f"{tick}.pgm"
            frame.write_bytes(_frame(generator))
            commands.append(command(cjpeg, "-outfile", f"event-{tick:03}.jpg", frame))
        else:
            commands.append("true")
    return workshop.trace(commands)


def _frame(generator: np.random.Generator) -> bytes:
    """A smooth street with a few rough things in it, which make the picture's size vary."""
    picture = np.add.outer(np.linspace(40, 160, _HEIGHT), 30 * np.sin(np.arange(_WIDTH) / 25))
    for _ in range(generator.integers(1, 6)):
        height, width = generator.integers(40, 200, 2)
        top, left = generator.integers(_HEIGHT - height), generator.integers(_WIDTH - width)
        picture[top : top + height, left : left + width] = generator.normal(
            128, 25, (height, width)
        )
    pixels = picture.clip(0, 255).astype(np.uint8)
    return b"P5 %d %d 255\n%b" % (_WIDTH, _HEIGHT, pixels.tobytes())

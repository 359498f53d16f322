# SPDX-License-Identifier: Apache-2.0
"""The `streambox` command on a board, and where that board can run the data plane."""

import platform
from typing import NamedTuple

from boardyard_workers.experiments import BootedBoard, CheckFailedError, Show
from boardyard_workers.experiments.governor import hold_the_clock
from boardyard_workers.experiments.streambox.edge import Place
from boardyard_workers.experiments.streambox.program import build_program


class Installation(NamedTuple):
    program: str
    place: Place
    sizes: dict[str, int]


def install(board: BootedBoard, show: Show, *, boost: bool) -> Installation:
    """An image that has the trusted application has the command too. The lab host has neither."""
    sizes = board.execute("cat /usr/share/streambox/sizes 2>/dev/null", check=False)
    if sizes.status == 0:
        hold_the_clock(board, boost=boost)
        whole, empty = map(int, sizes.stdout.split())
        metrics = {"data_plane_bytes": whole - empty, "trusted_application_bytes": whole}
        return Installation("streambox", "tee", metrics)
    if board.execute("uname -m -n").stdout.split() != [platform.node(), platform.machine()]:
        raise CheckFailedError("This image has no StreamBox-TZ. Use `lab-secure`, or the host.")
    board.put(build_program(show), "streambox", executable=True)
    return Installation("./streambox", "native", {})

# SPDX-License-Identifier: Apache-2.0
"""rosbag, logging a robot's sensors to one file, a bag of readings at a time."""

import json

from boardyard_lab.debian import provide
from boardyard_lab.debian.sets import ROSBAG
from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop, command

_BAGS = 200
# For Debian's Python. A flush ends a chunk, and rosbag goes back to fill in the chunk's header.
_LOGGER = """
import json, os, sys, genpy, rosbag
from sensor_msgs.msg import Imu, PointCloud2
with rosbag.Bag("drive.bag", "w") as log:
    for second, clouds in enumerate(json.loads(sys.argv[1]), 1):
        for number, points in enumerate(clouds):
            time = genpy.Time(second, number)
            log.write("/imu", Imu(), time)
            cloud = PointCloud2(height=1, width=points, point_step=16, data=bytes(16 * points))
            log.write("/lidar", cloud, time)
        log.flush()
        open(os.environ["BOARDYARD_MARK"]).close()
"""


def trace(workshop: Workshop) -> Trace:
    """The first bag comes before the first mark, and so is in the file from the start."""
    python, chooser = provide(ROSBAG, workshop.progress).program("python3"), workshop.chooser
    bags = [
        [chooser.randint(1200, 3600) for _ in range(chooser.randint(1, 5))]
        for _ in range(1 + _BAGS)
    ]
    return workshop.trace([command(python, "-c", _LOGGER, json.dumps(bags))])

# SPDX-License-Identifier: Apache-2.0
"""A bridged device's cost for an access, and its timers' delay. See docs/internals/bridge.md."""

import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path += [str(Path(__file__).parents[3]), str(Path(__file__).parents[2] / "plugins")]

from e2e.harness.monitor import COUNTER_HZ, BridgeLab, Command

from bridge_models import Register

DOORBELL, RTC = 0x0910_0000, 0x0901_0000
ROUNDS, READS, TIMERS = 20, 2000, 200


def read_us(core, address):
    return core.do(Command.TIME_LOADS, address, READS) / COUNTER_HZ / READS * 1e6


def timer_late_us(core):
    core.store(DOORBELL + Register.RING_IN_US, 2000)
    time.sleep(0.01)
    return core.load(DOORBELL + Register.LATE_NS, 8) / 1e3


with (
    tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder,
    closing(BridgeLab(Path(folder))) as lab,
):
    lab.start_daemon()
    with lab.monitor(trustzone=False) as core:
        pairs = [(read_us(core, DOORBELL), read_us(core, RTC)) for _ in range(ROUNDS)]
        late = [timer_late_us(core) for _ in range(TIMERS)]
figures = {
    "bridged_read_us": statistics.median(bridged for bridged, _ in pairs),
    "built_in_read_us": statistics.median(built_in for _, built_in in pairs),
    "timer_late_us": statistics.median(late),
    "timer_late_p95_us": statistics.quantiles(late, n=20)[-1],
}
print(json.dumps({name: round(value, 2) for name, value in figures.items()}))

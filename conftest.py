# SPDX-License-Identifier: Apache-2.0
import os
import signal
import time

import pytest
from hypothesis import settings

pytest_plugins = ["postgres_server"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests must never reach the lab that their developer works with.
for name in [name for name in os.environ if name.startswith("BOARDYARD_")]:
    if not name.startswith(("BOARDYARD_CACHE", "BOARDYARD_DEBIAN_MIRROR", "BOARDYARD_SAMPLE_")):
        del os.environ[name]


@pytest.fixture(scope="session")
def until():
    """Polls a function until it returns something true, and returns that."""

    def until(probe, seconds=30):
        deadline = time.monotonic() + seconds
        while not (found := probe()):
            assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
            time.sleep(0.05)
        return found

    return until

# SPDX-License-Identifier: Apache-2.0
"""Takes the naps out of pyserial's RFC 2217 client, which labgrid's SerialDriver uses.

That client sleeps 50 or 100 ms before it looks for each of the server's answers, so opening a port
takes half a second however near the server is. It offers no setting for this.
"""

import time
from types import SimpleNamespace

import serial.rfc2217

_LONGEST_NAP_S = 0.002


def poll_promptly() -> None:
    """For this whole process. Opening still waits for the answer to its last request."""
    clock = SimpleNamespace(sleep=lambda seconds: time.sleep(min(seconds, _LONGEST_NAP_S)))
    vars(serial.rfc2217)["time"] = clock

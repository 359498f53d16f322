# SPDX-License-Identifier: Apache-2.0
"""A large lab on SQLite, behind a real API server and Redis. See docs/reference/scheduling.md."""

import json
import tempfile
from pathlib import Path

import pages
import ticks
from servers import Servers

with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder:
    servers = Servers(Path(folder))
    with servers.redis():
        figures = pages.measure(servers) | ticks.measure(servers)
print(json.dumps({name: float(f"{value:.6g}") for name, value in figures.items()}))

# SPDX-License-Identifier: Apache-2.0
"""Traces beside pyjls and PyArrow, in 8 GB of temporary space. See docs/reference/energy.md."""

import json
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

import beside_pyarrow
import beside_pyjls
import over_http

figures: dict[str, float] = {}
for part in (beside_pyjls, over_http, beside_pyarrow):
    with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder:
        figures |= part.measure(Path(folder))
print(json.dumps({name: float(f"{value:.4g}") for name, value in figures.items()}))

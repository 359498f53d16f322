# SPDX-License-Identifier: Apache-2.0
"""Five million events, beside a script, grep and diff. It needs 6 GB of temporary space. See
docs/reference/recordings.md."""

import json
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

import comparing
import importing
import paging

figures: dict[str, float] = {}
with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as name:
    folder = Path(name)
    figures |= importing.measure(folder)
    figures |= paging.measure(folder, folder / importing.MMC_LOG)
    figures |= comparing.measure(folder)
print(json.dumps({name: float(f"{value:.4g}") for name, value in figures.items()}))

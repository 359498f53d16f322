# SPDX-License-Identifier: Apache-2.0
"""What Boardyard adds to the time of a run. See docs/internals/faults.md."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

import power_on
from e2e.harness.lab import running_lab
from run_time import Race

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--submissions", type=int, default=60)
parser.add_argument("--pairs", type=int, default=10)
options = parser.parse_args()

with (
    tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder,
    running_lab(Path(folder), boards=1) as lab,
):
    figures = power_on.measure(lab, options.submissions) | Race(lab).measure(options.pairs)
print(json.dumps({name: round(value, 3) for name, value in figures.items()}))

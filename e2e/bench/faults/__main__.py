# SPDX-License-Identifier: Apache-2.0
"""Campaigns while a lab's processes are killed and frozen. See docs/internals/faults.md."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

from e2e.harness.lab import running_lab
from ordeal import LEASE_S, Ordeal

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=5, help="how often each kind of fault strikes")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

folder = Path(tempfile.mkdtemp(prefix="boardyard-bench-"))
print(f"The lab's data and logs are in {folder}, and stay if anything fails.", file=sys.stderr)
with running_lab(folder, boards=2, settings={"BOARDYARD_LEASE_S": str(LEASE_S)}) as lab:
    ordeal = Ordeal(lab, options.seed)
    figures = ordeal.control() | ordeal.with_faults(options.rounds)
print(json.dumps({"seed": options.seed, **figures}))
if ordeal.breaches:
    sys.exit(1)
shutil.rmtree(folder)

# SPDX-License-Identifier: Apache-2.0
import subprocess
import sys

LOADED_LATE = """
import sys
import boardyard_workers.leases.warm_start
from boardyard_workers.catalog import installed_experiments

warm = set(sys.modules)
assert "driverlet" in installed_experiments()
print(*(name for name in set(sys.modules) - warm if name.startswith("boardyard_workers.")))
"""


def test_a_lease_imports_none_of_the_shipped_experiments():
    assert subprocess.check_output([sys.executable, "-c", LOADED_LATE], text=True).split() == []

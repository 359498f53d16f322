# SPDX-License-Identifier: Apache-2.0
from contextlib import closing

import pytest
from e2e.harness.monitor import BridgeLab
from lab.tests.conftest import stock_disk  # noqa: F401


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with closing(BridgeLab(tmp_path_factory.mktemp("lab"))) as lab:
        lab.start_daemon()
        yield lab

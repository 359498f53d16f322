# SPDX-License-Identifier: Apache-2.0
import pytest

from v3d_driver import running_gpu


@pytest.fixture
def gpu(tmp_path):
    with running_gpu(tmp_path / "log") as driver:
        yield driver

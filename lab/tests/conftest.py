# SPDX-License-Identifier: Apache-2.0
from contextlib import closing

import pytest
from lab.tests import loopback_lab
from lab.tests.loopback_lab import Lab

from boardyard_lab.images.disk import lay_out_disk
from boardyard_lab.images.stock import build_stock_image


@pytest.fixture(scope="session")
def wait_until():
    return loopback_lab.wait_until


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A running lab that tests share. Leave its boards off and its places free."""
    with closing(Lab(tmp_path_factory.mktemp("lab"))) as lab:
        lab.start_coordinator()
        lab.start_daemon()
        lab.start_exporter()
        yield lab


@pytest.fixture
def spare_lab(tmp_path):
    """A lab with nothing running yet, for a test that kills its parts."""
    with closing(Lab(tmp_path)) as lab:
        yield lab


@pytest.fixture(scope="session")
def stock_disk():
    """Lays out the stock image, perhaps with kernel arguments or with parts replaced."""

    def lay_out(image_id="stock", kernel_args="", **replaced):
        parts = {
            name: path for name, path in (build_stock_image().parts | replaced).items() if path
        }
        kernel_args = f"quiet cryptomgr.notests kpti=0 {kernel_args}"  # for a quicker boot
        return lay_out_disk(parts, image_id=image_id, console="ttyAMA0", kernel_args=kernel_args)

    return lay_out

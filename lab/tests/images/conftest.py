# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab import builds
from boardyard_lab.images import build_stock_image


@pytest.fixture(scope="session")
def stock():
    return build_stock_image().parts


@pytest.fixture
def fresh_cache(stock, tmp_path, monkeypatch):
    """Switch to an empty cache that borrows only what Debian sent, and return its builds."""
    downloads = [
        folder
        for name in ("compilers", "stock-sources")
        for folder in builds.cache_dir().glob(f"builds/{name}-*")
    ]

    def switch(name="cache"):
        folder = tmp_path / name / "builds"
        folder.mkdir(parents=True)
        for download in downloads:
            (folder / download.name).symlink_to(download)
        monkeypatch.setenv("BOARDYARD_CACHE", str(folder.parent))
        return folder

    return switch

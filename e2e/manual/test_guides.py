# SPDX-License-Identifier: Apache-2.0
"""Follows the README and the guides, in order, on one real lab. Later ones use earlier results."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from e2e.manual.pages import ROOT, Page, guides
from e2e.manual.reader import Reader, is_run

from boardyard_lab.debian import CLIENTS, provide

WITH_COMMANDS = [path for path in guides() if any(map(is_run, Page(path).blocks()))]


def borrow_python(folder):
    """A virtual environment that sees all of ours, so that what a guide installs stays in it."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    command = folder / "bin/boardyard"
    command.write_text(f"#!{folder}/bin/python\nfrom boardyard.main import main\nmain()\n")
    command.chmod(0o755)
    for program in Path(sys.executable).parent.iterdir():
        if not (link := folder / "bin" / program.name).exists():
            link.symlink_to(program)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """What the guides use of a checkout."""
    folder = tmp_path_factory.mktemp("manual")
    for part in ("examples", "lab/inventory"):
        shutil.copytree(ROOT / part, folder / part)
    borrow_python(folder / ".venv")
    return folder


@pytest.fixture(scope="module")
def environment(checkout, until):
    """That of a terminal beside a running `boardyard up`."""
    home, log = checkout / "data", checkout / "up.log"
    home.mkdir()
    # The shipped boards, but a busy host must not make their runs invalid.
    shipped = (ROOT / "lab/inventory/virtual.yaml").read_text()
    patient = shipped.replace("{type: virtual}", "{type: virtual, stall_limit_ms: 60000}")
    (home / "boards.yaml").write_text(patient)
    environment = {
        **os.environ,
        "BOARDYARD_HOME": str(home),
        "PATH": f"{checkout}/.venv/bin:{provide(CLIENTS).bin}:{os.environ['PATH']}",
        "VIRTUAL_ENV": str(checkout / ".venv"),
        "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy', '')}",
    }
    with (
        log.open("w") as output,
        subprocess.Popen(["boardyard", "up"], env=environment, stdout=output, stderr=output) as up,
    ):
        try:
            until(lambda: "http://" in log.read_text() or up.poll() is not None, 180)
            assert up.poll() is None, log.read_text()
            yield environment
        finally:
            up.send_signal(signal.SIGTERM)


@pytest.mark.timeout(600)
@pytest.mark.parametrize("path", WITH_COMMANDS, ids=lambda path: path.stem)
def test_a_guide_works_as_written(path, checkout, environment):
    Reader(checkout, environment).follow(Page(path))

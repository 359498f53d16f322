# SPDX-License-Identifier: Apache-2.0
import os
import re
import subprocess
import sys

import pytest

from boardyard_lab.debian import (
    BROWSER,
    CHECKS,
    COMPILERS,
    EMULATOR,
    PIP,
    POSTGRES,
    SERVERS,
    TEX,
    provide,
)
from boardyard_lab.shipped import shipped_dir

GLIBC = re.compile(r"/(ld-linux|lib(c|m|dl|rt|pthread|resolv)\.so)")


@pytest.mark.parametrize(
    ("toolset", "programs"),
    [
        (SERVERS, ["usr/bin/redis-server", "usr/bin/influxd"]),
        (EMULATOR, ["usr/bin/qemu-system-aarch64"]),
        (COMPILERS, ["usr/lib/gcc*/*/*/cc1", "usr/bin/*-as", "usr/bin/*-ld", "sbin/debugfs"]),
        (CHECKS, ["usr/lib/llvm-14/bin/clang", "usr/lib/llvm-14/bin/clang-format", "usr/bin/ld"]),
        (BROWSER, ["usr/lib/chromium/chromium", "usr/lib/chromium/chrome_crashpad_handler"]),
        (POSTGRES, [f"usr/lib/postgresql/*/bin/{name}" for name in POSTGRES.programs]),
        (TEX, ["usr/bin/pdftex", "usr/bin/pdffonts", "usr/bin/pdftoppm", "usr/bin/pdftotext"]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_programs_borrow_only_glibc_from_this_machine(toolset, programs):
    tools = provide(toolset)
    for pattern in programs:
        report = subprocess.check_output(
            ["ldd", *tools.file(".").glob(pattern)],
            env={"PATH": os.defpath, "LD_LIBRARY_PATH": str(tools.folder / "lib")},
            text=True,
        )
        borrowed = [line for line in report.splitlines() if "=>" in line]
        borrowed = [line for line in borrowed if str(tools.folder) not in line]
        assert [line for line in borrowed if not GLIBC.search(line)] == []


def test_pip_can_be_had_before_any_library_is_installed():
    command = [sys.executable, "-S", "-m", "boardyard_lab.debian", "pip"]
    folder = subprocess.check_output(command, cwd=shipped_dir("campaigns").parent, text=True)
    assert folder == f"{provide(PIP).bin}\n"
    pip = [provide(PIP).program("pip-from-wheel"), sys.executable, "--version"]
    assert ".whl/pip" in subprocess.check_output(pip, text=True)

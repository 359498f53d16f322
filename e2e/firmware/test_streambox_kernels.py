# SPDX-License-Identifier: Apache-2.0
"""StreamBox's NEON sort and merge pass the C test that the host's kernels pass."""

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.debian.sets import USER_EMULATOR
from boardyard_lab.shipped import shipped_dir
from boardyard_lab.static_programs import ARM64_COMPILER

FOLDER = shipped_dir("firmware") / "streambox"
KERNELS = sorted(FOLDER.glob("kernels/*.c"))


def compile_for_arm(*arguments, cwd):
    flags = ("-std=c11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", f"-I{FOLDER}")
    run_tool([provide(COMPILERS).program(ARM64_COMPILER), *flags, *arguments], cwd=cwd)


def test_they_agree_with_qsort(tmp_path):
    test = FOLDER / "tests/test_kernels.c"
    compile_for_arm("-static", test, *KERNELS, "-o", "test", cwd=tmp_path)
    emulator = (provide(USER_EMULATOR).program("qemu-aarch64"), "-cpu", "cortex-a53")
    assert run_tool([*emulator, tmp_path / "test"]) == "neon\n"


def test_they_need_no_library_and_little_stack(tmp_path):
    compile_for_arm("-r", "-nostdlib", "-Wstack-usage=512", *KERNELS, "-o", "all.o", cwd=tmp_path)
    nm = provide(COMPILERS).program("aarch64-linux-gnu-nm")
    needed = run_tool([nm, "--undefined-only", "--just-symbols", tmp_path / "all.o"]).split()
    assert set(needed) <= {"memcpy", "memmove", "memset"}

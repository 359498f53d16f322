# SPDX-License-Identifier: Apache-2.0
"""Whether code is legal for a Cortex-M3, as the GNU assembler judges it."""

import re
import subprocess
from array import array

from e2e.firmware.transkernel.trials import tool

_BRANCH = re.compile(r"^(b(?!ic|f|x)\w*(?:\.[nw])?\t|cbnz\t\w+, )0x\w+")


def distinct_instructions(code):
    """Each as its halfwords. An IT stays with the instruction that it governs."""
    halfwords, found, at = array("H", code), set(), 0
    while at < len(halfwords):
        start = at
        at += halfwords[at] & 0xFF0F == 0xBF08
        at += 1 + (halfwords[at] >= 0xE800)
        found.add(code[2 * start : 2 * at])
    return found


def complaints(instructions, folder):
    (folder / "code.bin").write_bytes(b"".join(sorted(instructions)))
    dump = [tool("objdump"), "-D", "-z", "-bbinary", "-marm", "-Mforce-thumb", "--no-show-raw-insn"]
    listing = subprocess.check_output([*dump, "code.bin"], cwd=folder, text=True)
    listing = listing.replace("CPSR_f", "APSR_nzcvq").replace("CPSR", "APSR")
    lines = [_BRANCH.sub(r"\1.+8", line) for line in re.findall(r"(?m)^ *\w+:\t(.*)", listing)]
    lines = [re.sub(r"^(mov\w*)\.w", r"\1", line) for line in lines]  # gas wants it to be narrow
    assert len(lines) >= len(instructions)
    doubted = [line for line in lines if re.search(r"(?i)undefined|unpredictable|\?\?", line)]
    (folder / "code.s").write_text("\n".join([".syntax unified", ".thumb", *lines, ""]))
    assembler = [tool("as"), "-mcpu=cortex-m3", "code.s"]
    said = subprocess.run(assembler, cwd=folder, capture_output=True, text=True).stderr
    return "\n".join([*doubted, *said.splitlines()][:20])

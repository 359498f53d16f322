# SPDX-License-Identifier: Apache-2.0
"""An outside experiment that leaves Linux for a program of a few instructions."""

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_workers.experiments import BareMetalProgram, Experiment, Model

ENTRY, TEXT_AT = 0x4800_0000, 0x5000_0000
# Prints a text on the UART. It stops at a NUL, and faults at a `!`.
SOURCE = f"""
    mov x1, #{TEXT_AT}
    mov x2, #0x09000000
1:  ldrb w0, [x1], #1
    cbz w0, 2f
    strb w0, [x2]
    cmp w0, #'!'
    b.ne 1b
    udf #0
2:  wfi
    b 2b
"""


class BareParams(Model):
    text: str
    then: str = "true"


class Bare(Experiment[BareParams]):
    """Has the board print a text with no operating system."""

    params = BareParams

    def prepare(self, context, params):
        tools, folder = provide(COMPILERS), context.scratch
        (folder / "say.S").write_text(SOURCE)
        run_tool([tools.program("aarch64-linux-gnu-gcc"), "-c", "say.S"], cwd=folder)
        objcopy = tools.program("aarch64-linux-gnu-objcopy")
        run_tool([objcopy, "--output-target=binary", "say.o", "say"], cwd=folder)
        (folder / "text").write_text(params.text + "\0")
        self.program = BareMetalProgram({ENTRY: folder / "say", TEXT_AT: folder / "text"}, ENTRY)

    def run(self, context, params):
        board = context.boards["main"]
        board.execute("boardyard phase before sleep 0.1; echo kept >note; boardyard artifact note")
        with board.phase("bare"):
            ended = board.run_bare_metal(self.program)
        context.metric("status", ended.status, "count", board.origin)
        context.log(f"It said {ended.stdout!r}")
        board.execute(params.then)

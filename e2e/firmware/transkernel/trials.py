# SPDX-License-Identifier: Apache-2.0
"""Runs random code on a hetero board's CPU and, under ARK, on its M3."""

import mmap
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from e2e.firmware.transkernel.random_code import DATA_AT, SP, SP_AT_START, STACK_AT, RandomCode

from boardyard_lab.building import firmware_dir
from boardyard_lab.builds import run_tool
from boardyard_lab.debian import BUILD_TOOLS, provide
from boardyard_lab.debian.sets import ARMV7
from boardyard_lab.virtual.qemu_build import build_qemu

RUNS = ("ARK, cold", "ARK, warm", "baseline, cold", "baseline, warm")
OUTCOMES = ("finished", "cold-path", "no-rule", "fault", "no-answer", "full")

_HERE = Path(__file__).parent
_RAM, _PROGRAM, _CODE, _PAGE_TABLE = 0x4000_0000, 0x4010_0000, 0x4020_0000, 0x4009_0000
_PLACES = {
    "PLAN_AT": 0x4000_1000,
    "TRIALS_AT": 0x4100_0000,
    "RESULTS_AT": 0x4200_0000,
    "DATA_AT": DATA_AT,
    "STACK_AT": STACK_AT,
    "STACK_TOP": STACK_AT + 0x400,
    "EMITTED_AT": 0x4900_0000,
}
_STATE_WORDS, _STACK_WORD = 80, 48


def tool(name):
    return provide(ARMV7).program(f"arm-linux-gnueabihf-{name}")


def _symbol(program, name):
    lines = run_tool([tool("nm"), program]).splitlines()
    return next(int(line.split()[0], 16) for line in lines if line.endswith(f" {name}"))


@dataclass
class Outcome:
    trials: list
    states: np.ndarray
    """By run, from the CPU's on, then by trial."""
    outcomes: dict
    interrupts: int
    emitted: list

    def differences(self):
        """Of registers, flags and memory. Below SP, memory is nobody's."""
        lowest = self.states[0, :, SP].astype(np.int64)
        exposes = np.array([trial.exposes_stack for trial in self.trials])
        lowest[exposes] = np.maximum(lowest[exposes], SP_AT_START)
        word = np.arange(_STATE_WORDS)
        counts = (word < _STACK_WORD) | (STACK_AT + 4 * (word - _STACK_WORD) >= lowest[:, None])
        return "\n".join(
            f"{RUNS[run]}: word {at} is {self.states[run + 1, number, at]:#x}, not "
            f"{self.states[0, number, at]:#x}, after "
            + " ".join(f"{word:08x}" for word in self.trials[number].words)
            for run, number, at in np.argwhere((self.states[1:] != self.states[0]) & counts)[:10]
        )


class Bench:
    def __init__(self, folder, sources=None):
        self.folder = folder
        sources = sources or firmware_dir() / "transkernel"
        make = [provide(BUILD_TOOLS).program("make"), "-f", "m3/ark.mk", f"OUT={folder}"]
        run_tool([*make, f"ARK_TOOLS={tool('gcc')}".removesuffix("gcc")], cwd=sources)
        program = folder / "trials.elf"
        run_tool([
            *(tool("gcc"), "-O1", "-Wall", "-Werror", "-marm", "-mfloat-abi=soft", "-fno-pie"),
            *("-ffreestanding", "-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none"),
            f"-Wl,-N,-Ttext={_PROGRAM:#x},--entry=start",
            *(f"-D{name}={address:#x}" for name, address in _PLACES.items()),
            *(f"-I{sources}/include", _HERE / "trials.S", _HERE / "trials.c", "-o", program),
        ])  # fmt: skip
        run_tool([tool("objcopy"), "-O", "binary", program, folder / "trials.bin"])
        self._start, self._leave = _symbol(program, "start"), _symbol(program, "leave_trial")
        self._ark_code = _symbol(folder / "ark.elf", "ark_code")

    def run(self, seed, count, write, *, hands_off_each=False, hides_data=False):
        """`write` fills a RandomCode. With `hides_data`, the M3 faults on the data window."""
        random, trials, code, inputs = Random(seed), [], [], []
        for _ in range(count):
            trials.append(trial := RandomCode(random, _CODE + 4 * len(code)))
            write(trial)
            code += [*trial.words, 0xEA00_0000 | (self._leave - trial.here - 8) >> 2 & 0xFF_FFFF]
            registers = [SP_AT_START if r == SP else trial.value() for r in range(15)]
            inputs.append([trial.address, *registers, trial.bits(5) << 27 | 0x153])
        memory = np.random.default_rng(seed).integers(1 << 32, size=(count, 64))
        path = self.folder / f"ram-{seed}"
        with path.open("w+b") as file:
            file.truncate(256 << 20)
            ram = np.frombuffer(mmap.mmap(file.fileno(), 0), "<u4")

        def at(address):
            return ram[(address - _RAM) // 4 :]

        sections = np.arange(4096) << 20
        plan = [count, hands_off_each, _PAGE_TABLE, self._ark_code, _CODE + 4 * len(code)]
        for address, words in {
            _PROGRAM: np.fromfile(self.folder / "trials.bin", "<u4"),
            _CODE: code,
            _PAGE_TABLE: np.where(hides_data & (sections == DATA_AT), 0, sections | 2),
            _PLACES["TRIALS_AT"]: np.hstack([inputs, memory]).ravel(),
            _PLACES["PLAN_AT"]: plan,
        }.items():
            at(address)[: len(words)] = words
        self._power_on(path)
        *outcomes, interrupts, first, second = at(_PLACES["PLAN_AT"])[len(plan) :][:9].tolist()
        states = at(_PLACES["RESULTS_AT"])[: 5 * count * _STATE_WORDS].reshape(5, count, -1)
        emitted = [
            at(_PLACES["EMITTED_AT"] + (mode << 23)).view("u1")[:size].tobytes()
            for mode, size in enumerate((first, second))
        ]
        counted = {name: n for name, n in zip(OUTCOMES, outcomes, strict=True) if n}
        return Outcome(trials, states.copy(), counted, interrupts, emitted)

    def _power_on(self, ram):
        command = [
            *(build_qemu(), "-nodefaults", "-display", "none", "-accel", "tcg,thread=multi"),
            *("-object", f"memory-backend-file,id=ram,size=256M,share=on,mem-path={ram}"),
            *("-machine", "hetero,memory-backend=ram", "-serial", "stdio"),
            *("-device", f"loader,force-raw=on,addr=0x20000000,file={self.folder}/ark.bin"),
            *("-device", f"loader,cpu-num=0,addr={self._start}"),
        ]
        limited = ["timeout", "250", *command]
        with subprocess.Popen(limited, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as qemu:
            try:
                assert qemu.stdout.read(1) == b".", "the trials did not end"
            finally:
                qemu.terminate()
                ram.unlink()

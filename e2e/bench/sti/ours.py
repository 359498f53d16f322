# SPDX-License-Identifier: Apache-2.0
"""The `sti` command, driven over its pipes."""

import json
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sti:
    program: Path
    file: Path

    def lines(self, action, *options, texts=()):
        command = [self.program, action, self.file, *map(str, options)]
        given = "".join(f"{text}\n" for text in texts)
        done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def plan(self, depth, width, mean_bits):
        """Shares bits out by importance, as the planner does, but to a size that no clock moves."""
        importance = self.lines("info")[0]["importance"]
        shards = [value for layer in importance[:depth] for value in layer[:width]]
        bits = [2] * len(shards)
        while sum(bits) + 1 <= mean_bits * len(bits):
            raisable = (n for n in range(len(bits)) if bits[n] < 6)
            bits[max(raisable, key=lambda n: shards[n] / 4 ** bits[n])] += 1
        return f"{depth}x{width}@{','.join(map(str, bits))}"

    @contextmanager
    def started(self, *options):
        """Yields a function from a text to its answer."""
        command = [self.program, "classify", self.file, *map(str, options)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as process:
            process.stdout.readline()

            def ask(text):
                print(text, file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            yield ask
            process.communicate()

    def cold_ms(self, plan, text, flash_mb_s):
        """From before there is a process, and with nothing preloaded."""
        start = time.perf_counter()
        with self.started("--plan", plan, "--buffer-mib", 0, "--flash-mb-s", flash_mb_s) as ask:
            ask(text)
            return (time.perf_counter() - start) * 1e3

# SPDX-License-Identifier: Apache-2.0
"""A whole run beside the bare labgrid script: the same board, bytes, boot and command."""

import hashlib
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from statistics import median

from e2e.harness.daemon_log import entries
from e2e.harness.lab import Json, Lab, wait_for

from boardyard_lab.images.disk import lay_out_disk
from boardyard_lab.images.stock import build_stock_image

BOARD = "virt-1"
COMMAND = "seq 1000 | md5sum"
ANSWER = hashlib.md5("".join(f"{n}\n" for n in range(1, 1001)).encode()).hexdigest() + "  -"

Times = dict[str, float]


class Race:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._folder = lab.daemon_dir / "boards" / BOARD
        [stored] = [image for image in lab.get("/images") if image["name"] == "stock"]
        self._image = lay_out_disk(
            build_stock_image().parts,
            image_id=stored["id"],
            console="ttyAMA0",
            kernel_args=stored["kernel_args"],
        )

    def measure(self, pairs: int) -> dict[str, float]:
        times = []
        for number in range(pairs):
            sides = [self._ours, self._peer][:: -1 if number % 2 else 1]
            times.append({name: s for side in sides for name, s in self._on_noise(side).items()})
            print({name: round(s, 2) for name, s in times[-1].items()}, file=sys.stderr)
        return {
            "pairs": pairs,
            "flashed_mib": self._image.size >> 20,
            **{name: median(pair[name] for pair in times) for name in times[0]},
            "run_time_ratio": median(pair["run_s"] / pair["peer_run_s"] for pair in times),
        }

    def _on_noise(self, side: Callable[[], Times]) -> Times:
        """Each side finds a disk of noise, so neither can skip a byte, and must leave the image."""
        self._lab.wait_until_idle()
        with (self._folder / "disk.img").open("r+b") as disk:
            disk.write(random.randbytes(self._image.size))
        time.sleep(1)
        times = side()
        with (self._folder / "disk.img").open("rb") as disk:
            assert disk.read(self._image.size) == self._image.path.read_bytes()
        return times

    def _ours(self) -> Times:
        lab, power_log = self._lab, self._lab.daemon_dir / "power.jsonl"
        spec = {"name": "run-time", "experiment": "shell", "params": {"commands": [COMMAND]}}
        switchings = len(entries(power_log))
        sent_s = time.monotonic()
        campaign = lab.post("/campaigns", spec)

        def ended() -> list[Json]:
            runs = lab.get(f"/campaigns/{campaign['id']}/runs")["items"]
            return [run for run in runs if run["finished_at"]]

        # Asking the API all the while would take from the cores that the board runs on.
        wait_for(lambda: entries(power_log)[switchings + 1 :], pause_s=0.05)
        [run] = wait_for(ended, pause_s=0.03)
        lab.wait_until_idle()
        run_s = time.monotonic() - sent_s

        [attempt] = lab.get(f"/runs/{run['id']}")["attempts"]
        assert attempt["state"] == "passed", attempt["message"]
        steps = {step["name"].split()[0]: step for step in attempt["steps"]}
        assert steps["Flash"]["detail"] == f"Wrote and verified {self._image.size >> 20} MiB"
        [log] = [each["id"] for each in attempt["artifacts"] if each["kind"] == "log"]
        assert ANSWER in lab.text(f"/artifacts/{log}")
        return {
            "run_s": run_s,
            "flash_s": _took_s(steps["Flash"]),
            "boot_s": _took_s(steps["Boot"]),
        }

    def _peer(self) -> Times:
        script = Path(__file__).with_name("bare_labgrid.py")
        place = [self._lab.record["coordinator"], BOARD]
        arguments = [*place, str(self._image.path), str(self._folder / "tftp"), COMMAND]
        printed = subprocess.check_output(
            [sys.executable, str(script), *arguments], env={**os.environ, "no_proxy": "127.0.0.1"}
        )
        result = json.loads(printed.splitlines()[-1])
        assert result["output"] == [ANSWER], result
        ended_s = result["ended_s"]
        return {
            "peer_run_s": ended_s["release"] - ended_s["imports"],
            "peer_flash_s": ended_s["flash"] - ended_s["console"],
            "peer_boot_s": ended_s["boot"] - ended_s["flash"],
        }


def _took_s(step: Json) -> float:
    start, end = (datetime.fromisoformat(step[key]) for key in ("started_at", "finished_at"))
    return (end - start).total_seconds()

# SPDX-License-Identifier: Apache-2.0
"""The data plane's sort and merge beside the standard libraries'."""

import json
import statistics
from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import Progress, provide
from boardyard_lab.debian.sets import CPLUSPLUS
from boardyard_lab.shipped import shipped_dir

SIZES = {"100k": 100_000, "1m": 1_000_000}
KEYS = (16, 2**32)
ROUNDS = 15


def build(folder: Path, progress: Progress) -> Path:
    """The kernels get -O2, as in the engine. The peer gets all that the compiler has."""
    tools, kernels = provide(CPLUSPLUS, progress), shipped_dir("firmware") / "streambox" / "kernels"
    sources, program = sorted(kernels.glob("*.c")), folder / "sorting"
    run_tool([tools.program("gcc"), "-std=c11", "-O2", "-c", *sources], cwd=folder)
    flags = ("-O3", "-march=native", "-Wall", "-Wextra", "-Werror", "-static", f"-I{kernels}")
    parts = [Path(__file__).with_suffix(".cpp"), *(Path(f"{each.stem}.o") for each in sources)]
    run_tool([tools.program("g++"), *flags, *parts, "-o", program], cwd=folder)
    return program


def _compare(program: Path, count: int, keys: int) -> dict[str, float]:
    printed = run_tool([program, str(count), str(keys), str(ROUNDS)])
    rounds = [json.loads(line) for line in printed.splitlines()]
    best = rounds[0]["kernels"]

    def speedup(ours: str, theirs: str) -> float:
        return float(statistics.median(each[theirs] / each[ours] for each in rounds))

    def item_ns(name: str) -> float:
        return float(statistics.median(each[name] for each in rounds)) / count * 1e9

    figures = {
        "sort_speedup": speedup(f"{best}_sort", "std_sort"),
        "sort_speedup_vs_qsort": speedup(f"{best}_sort", "qsort"),
        "merge_speedup": speedup(f"{best}_merge", "std_merge"),
        "sort_item_ns": item_ns(f"{best}_sort"),
        "std_sort_item_ns": item_ns("std_sort"),
    }
    if "scalar_sort" in rounds[0]:
        figures["scalar_sort_speedup"] = speedup("scalar_sort", "std_sort")
    return figures


def measure(folder: Path, progress: Progress) -> dict[str, float]:
    """Each size is shown with the number of keys that suits us less."""
    program = build(folder, progress)
    figures: dict[str, float] = {}
    for size, count in SIZES.items():
        progress(f"Sorting {count:,} items")
        found = [_compare(program, count, keys) for keys in KEYS]
        worst = min(found, key=lambda each: each["sort_speedup"])
        figures |= {f"{name}_{size}": value for name, value in worst.items()}
    return {"sort_speedup": min(figures[f"sort_speedup_{size}"] for size in SIZES)} | figures

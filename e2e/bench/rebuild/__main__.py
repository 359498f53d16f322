# SPDX-License-Identifier: Apache-2.0
"""Compiles all of `lab` again elsewhere, and compares the bytes. See docs/reference/firmware.md."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

from e2e.harness.another_cache import AFTER_THE_KERNEL, THE_KERNEL, copy_cache

from boardyard_lab.building import build_image, firmware_dir
from boardyard_lab.building.sources import copy_sources
from boardyard_lab.builds import file_sha256


def timed_build():
    start = time.monotonic()
    parts = build_image("lab", lambda step: print(step, file=sys.stderr)).parts
    seconds = round(time.monotonic() - start, 1)
    return seconds, {part: file_sha256(path) for part, path in parts.items()}


_, first = timed_build()
with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder:
    sources = Path(folder, "another checkout")
    copy_sources(firmware_dir(), sources)
    cache = copy_cache(Path(folder, "cache"), without=THE_KERNEL + AFTER_THE_KERNEL)
    os.environ |= {"BOARDYARD_FIRMWARE": str(sources), "BOARDYARD_CACHE": str(cache)}
    compile_s, second = timed_build()
    unchanged_s, _ = timed_build()
    with (sources / "psbox/kernel/cpu.c").open("a") as source:
        source.write('MODULE_INFO(edited, "yes");\n')
    edited_s, _ = timed_build()

different = [part for part in first if first[part] != second[part]]
figures = {"compile_s": compile_s, "unchanged_s": unchanged_s, "module_edited_s": edited_s}
print(json.dumps({**figures, "parts": len(first), "different_parts": len(different)}))
sys.exit(f"These differ: {', '.join(different)}" if different else 0)

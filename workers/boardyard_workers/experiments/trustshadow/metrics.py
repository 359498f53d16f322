# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.metric_tables import MetricTable, described

MODE_NAMES = {"native": "Native", "shielded": "Shielded", "encrypted": "With memory encryption"}

_METRICS: MetricTable = {
    "runtime_lines": ("count", "lower", "Of the runtime and the secure kernel, less cryptography"),
    "programs_passed": ("count", "higher", "That print the same in all three modes"),
    "plaintext_leaks": ("count", "lower", "Sightings of a shielded program's secret"),
    "native_memory_sightings": ("count", None, "Of the secret of a native run, in memory"),
    "native_disk_sightings": ("count", None, "The same on the disk"),
    "tamperings": ("count", None, "That the hostile proxy carried out"),
    "tamperings_detected": ("count", "higher", "That ended the program, naming the right check"),
    "false_alarms": ("count", "lower", "Programs that ended although nothing was done to them"),
    **{
        f"{mode}_{name}": (unit, "lower", f"{label}: {what}")
        for mode, label in MODE_NAMES.items()
        for name, unit, what in (
            ("us", "us", "the time of one"),
            ("instructions", "count", "those of its core, in both worlds, for one"),
            ("time_ratio", "x", "time against native"),
            ("instruction_ratio", "x", "instructions against native"),
        )
        if mode != "native" or "ratio" not in name
    },
}
METRICS = described(_METRICS)

# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.metric_tables import MetricTable, described
from boardyard_workers.experiments.transkernel.views import MODE_NAMES

OTHER = "other"
"""The role of the second kernel, and what the names of its costs start with."""

_METRICS: MetricTable = {
    "kernels": ("count", None, "That differ, and ran with one and the same ARK binary"),
    "cycles": ("count", None, "With no fault, and both device phases whole on the M3"),
    "failed_cycles": ("count", "lower", "With no fault, after which Linux or a device complained"),
    "false_alarms": ("count", "lower", "Cycles that fell back with no fault"),
    "cpu_instructions_while_stopped": ("count", "lower", "The most, on its way to stopping"),
    "fallbacks_injected": ("count", None, "Cycles with a fault"),
    "fallbacks_recovered": ("count", "higher", "Noticed, finished by Linux, and all devices work"),
    "instruction_overhead": ("x", "lower", "Of both cores under ARK against native, once warm"),
    "cold_instruction_overhead": ("x", "lower", "Of the first cycle, which translates"),
    "baseline_instruction_overhead": ("x", "lower", "With registers and returns through memory"),
    "identity_rule_pct": ("%", "higher", "Of instructions translated, those that became one"),
    "code_cache_kb": ("kB", "lower", "ARK's, once warm"),
    "native_busy_pct": ("%", None, "Of a native cycle's time"),
    "energy_saving_pct": ("%", "higher", "From modelled busy time and emulated idle time"),
    "baseline_energy_saving_pct": ("%", "higher", "The baseline's against native"),
    "energy_saving_at_papers_usage_pct": (
        "%",
        "higher",
        "If 41% busy, at a cycle an instruction",
    ),
    **{
        f"{mode}_{name}": (unit, "lower", f"{label}: {what} of one cycle, less virtio's")
        for mode, label in MODE_NAMES.items()
        for name, unit, what in (
            ("instructions", "count", "the instructions"),
            ("busy_ms", "ms", "the busy time"),
            ("idle_ms", "ms", "the idle time"),
            ("energy_mj", "mJ", "the energy"),
        )
    },
}
METRICS = described(_METRICS)

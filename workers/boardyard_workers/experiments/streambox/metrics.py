# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.metric_tables import MetricTable, described

_METRICS: MetricTable = {
    "throughput": ("Mevents/s", "higher", "With all protection"),
    "clear_ingress_throughput": ("Mevents/s", "higher", "With events that come unencrypted"),
    "insecure_throughput": ("Mevents/s", "higher", "In Linux, with no cryptography or audit"),
    "security_overhead_pct": ("%", "lower", "Throughput lost to the TEE, with clear ingress"),
    "output_delay_ms": ("ms", "lower", "From a watermark to its result, by the audit log"),
    "insecure_output_delay_ms": ("ms", "lower", "The same, by the baseline's own clock"),
    "peak_memory_mib": ("MiB", "lower", "Of uArrays"),
    "source_held_pct": ("%", None, "The share of its time that the source waited for the engine"),
    "memory_waits": ("count", "lower", "Batches and calls that had to wait for memory"),
    "events": ("count", None, "That came in"),
    "late_events": ("count", "lower", "That came after their window had closed"),
    "malformed_events": ("count", "lower", "Lines and events that could not be used"),
    "judged_windows": ("count", None, "In all of the run's streams"),
    "wrong_windows": ("count", "lower", "Against DuckDB"),
    "verifier_findings": ("count", "lower", "Against an honest control plane"),
    "misleading_hints": ("count", "lower", "uArrays consumed before those they were placed after"),
    "audit_compression_ratio": ("ratio", "higher", "The log's rows over its blocks"),
    "in_tee": ("count", None, "1 if the data plane ran in OP-TEE"),
    "data_plane_bytes": ("B", "lower", "What it adds to a trusted application that does nothing"),
    "trusted_application_bytes": ("B", "lower", "With OP-TEE's own libraries"),
    "false_alarms": ("count", "lower", "In the controls"),
    "controls": ("count", None, "Short streams with no tampering"),
}
METRICS = described(_METRICS)

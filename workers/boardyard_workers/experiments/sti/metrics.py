# SPDX-License-Identifier: Apache-2.0
"""What a run of the `sti` experiment reports."""

from boardyard_workers.experiments.metric_tables import MetricTable, described

MIB = 1 << 20
TIMES = ("latency_ms", "io_ms", "compute_ms", "stall_ms")
"""These are kept for every timed inference."""

_TABLE: MetricTable = {
    "accuracy_pct": ("%", "higher", "Scored sentences that got their label"),
    "deadline_miss_pct": ("%", "lower", "Timed sentences that took longer than the deadline"),
    "latency_ms": ("ms", "lower", "From a text to its answer"),
    "io_ms": ("ms", None, "Spent reading, in one inference"),
    "compute_ms": ("ms", None, "Spent computing, in one inference"),
    "stall_ms": ("ms", "lower", "Spent waiting for storage, in one inference"),
    "peak_rss_mib": ("MiB", "lower", "The streaming process's peak resident memory"),
    "weights_mib": ("MiB", "lower", "Weights held at once: those preloaded, and those in flight"),
    "streamed_mib": ("MiB", None, "Shards read for each inference"),
    "depth": ("layers", None, "Of the submodel"),
    "width": ("shards", None, "Of each of its layers"),
    "mean_bits": ("bits", None, "Over its shards"),
    "scored": ("count", None, "Sentences behind the accuracy"),
    "truncated": ("count", None, "Those that were longer than the model takes"),
    "predicted_ms": ("ms", None, "The planner's forecast, for an input of the planned length"),
    "meets_deadline": ("flag", "higher", "0 if no plan could, and the quickest was run"),
    "paced_flash_mb_s": ("MB/s", None, "The speed to which reads were slowed"),
}
METRICS = described(_TABLE)

# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.metric_tables import MetricTable, described

_METRICS: MetricTable = {
    "recording_s": ("s", "lower", "From the cloud's hello until the client has confirmed the end"),
    "round_trips": ("count", "lower", "That the driver had to wait for"),
    "cold_s": ("s", "lower", "The recording's time with no history"),
    "cold_round_trips": ("count", "lower", "With no history"),
    "commits": ("count", "lower", "Batches of register accesses"),
    "speculated_commits": ("count", "higher", "Those that the driver did not wait for"),
    "register_accesses": ("count", None, "An offloaded loop is one"),
    "jobs": ("count", None, "That the GPU ran"),
    "sync_mb": ("MB", "lower", "Of memory, both ways"),
    "link_mb": ("MB", "lower", "All that crossed the link"),
    "gpu_writes_digest": ("id", None, "Of the register writes that the GPU saw, in their order"),
    "max_abs_error": ("abs", "lower", "Of any replayed output, from ncnn's on a CPU"),
    "false_alarms": ("count", "lower", "Mispredictions where none was injected"),
    "mispredictions_injected": ("count", None, "Wrong values that the driver was given"),
    "mispredictions_recovered": ("count", "higher", "Found, in a recording that replays right"),
    "rollback_s": ("s", "lower", "What a misprediction adds to a recording"),
    "link_faults": ("count", None, "Cuts and altered messages"),
    "link_faults_ended_cleanly": ("count", "higher", "With no log, and the GPU reset and free"),
}
METRICS = described(_METRICS)

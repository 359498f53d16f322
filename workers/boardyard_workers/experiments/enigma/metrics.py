# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments.metric_tables import MetricTable, described

_METRICS: MetricTable = {
    "disk_mib": ("MiB", "lower", "A disk, and the most that protection took besides"),
    "disk_overhead_pct": ("%", "lower", "Over the least disk that holds the files"),
    "used_overhead_pct": ("%", "lower", "Over the blocks that the actual image has on the card"),
    "delay_ms": ("ms", "lower", "Of an activity's file operations"),
    "unprotected_delay_ms": ("ms", "lower", "The same with no protection"),
    "delay_ratio": ("ratio", "lower", "The median of those pairs"),
    "whole_time_ratio": ("ratio", "lower", "Of all activities, with the sybils' rest and shuffles"),
    "sybil_omissions_pct": ("%", "lower", "Of the sybils' operations, those that did not fit"),
    "shuffle_ms": ("ms", "lower", "From unmounting all images until they are mounted again"),
    "overruns_pct": ("%", "lower", "Of paddings, those that were too short"),
    "checked_files": ("count", None, "Of the actual image"),
    "corrupt_files": ("count", "lower", "As Linux's own driver reads them"),
    "fsck_failures": ("count", "lower", "On the actual image"),
    "wrong_reads": ("count", "lower", "Activities that read other bytes than were written"),
    "plaintext_leaks": ("count", "lower", "Of the marker, in all that Enigma gave to Linux"),
    "unprotected_leaks": ("count", None, "The same search in what the baseline gave to Linux"),
    "observer_advantage_pp": ("pp", "lower", "How far above 1/K it finds the actual image"),
    "observer_advantage_low_pp": ("pp", None, "The 95% interval's lower end"),
    "observer_advantage_high_pp": ("pp", None, "Its upper end"),
    "following_advantage_pp": ("pp", "lower", "If it adds up each disk's scores over time"),
    "observer_trials": ("count", None, "Held out"),
    "moved_blocks": ("count", None, "Of file data, that F2FS cleaned away amid the cuts"),
    "false_alarms": ("count", "lower", "In controls with no fault"),
    "files_lost_to_cuts": ("count", "lower", "Synced files that did not read back whole"),
}
METRICS = described(_METRICS)

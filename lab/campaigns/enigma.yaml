# SPDX-License-Identifier: Apache-2.0
name: enigma
description: >-
  Enigma's disk and delay on six workloads and both file systems, beside each workload's usual defence;
  a classifier that seeks the actual image; and a Linux that cheats, and a card that is cut off.
experiment: enigma
board: {kind: rpi3}
cases:
  - study: cost
    workload: [database, fulltext, models, historian, video, credentials]
    file_system: [ext4, f2fs]
    k: [1, 5, 20, 50]
  - study: baseline
    workload: [database, fulltext, models, historian, video, credentials]
    file_system: [ext4, f2fs]
    activities: 3
  - {study: observer, workload: database, file_system: ext4, k: 5, sybils: recorded}
  - {study: observer, workload: database, file_system: ext4, k: 5, sybils: random, training_trials: 250}
  - {study: observer, workload: database, file_system: ext4, k: 5, pad_percentile: 0}
  - {study: faults, file_system: [ext4, f2fs], faults: 10}
timeout_s: 1800
same_board: true
reboot: needed
expect:
  corrupt_files: {max: 0}
  fsck_failures: {max: 0}
  plaintext_leaks: {max: 0}
  disk_overhead_pct: {max: 38}
  delay_growth: {max: 0.99}
  observer_trials: {min: 1000}
  observer_advantage_pp: {max: 5}
  random_sybils_advantage_pp: {min: 30}
  cheats_caught_pct: {min: 100}
  files_lost_to_cuts: {max: 0}

# SPDX-License-Identifier: Apache-2.0
name: sti
description: >-
  STI beside its paper's baselines, with DistilBERT on all of SST-2's dev set: three deadlines with flash
  paced to 80 MB/s, then other buffers and flash speeds. It takes 7 minutes once the model is prepared.
experiment: sti
board: {kind: host}
params: {dataset: sst2, flash_mb_s: 80, timed: 25}
cases:
  - {method: load-exec, bits: 32, deadline_ms: [150, 200, 400]}
  - {method: std-pipeline, bits: [32, 2, 6], deadline_ms: [150, 200, 400]}
  - {method: preload, bits: [32, 6], deadline_ms: [150, 200, 400]}
  - {method: sti, buffer_mib: [0, 1], deadline_ms: [150, 200, 400]}
  - {method: sti, buffer_mib: [4, 8], deadline_ms: 150}
  - {method: sti, buffer_mib: 1, deadline_ms: 200, flash_mb_s: [20, 320]}
  - {method: load-exec, bits: 32, deadline_ms: 200, flash_mb_s: [20, 320]}
order: shuffled
seed: 1
same_board: true
expect:
  accuracy_pct: {min: 89.5}
  deadline_miss_pct: {max: 5}
  # Above zero: one sentence at one deadline is 0.04.
  gain_over_load_exec_pp: {min: 0.01}

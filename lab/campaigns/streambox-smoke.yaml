# SPDX-License-Identifier: Apache-2.0
name: streambox-smoke
description: Checks StreamBox-TZ's six benchmarks in OP-TEE against DuckDB, and the verifier under tampering.
experiment: streambox
board: {kind: virt}
params: {windows: 3, window_events: 20000, batch: 5000, pairs: 0, boost: true}
cases:
  - {benchmark: [topk, distinct, join, winsum, filter], tampers: 0}
  - {benchmark: power, tampers: 1}
same_board: true
reboot: needed
expect:
  runs_in_tee: {min: 6}
  wrong_windows: {max: 0}
  tampering_detected_pct: {min: 100}
  data_plane_bytes: {max: 51200}

# SPDX-License-Identifier: Apache-2.0
name: streambox
description: >-
  StreamBox-TZ's six benchmarks with the data plane in OP-TEE: judged by DuckDB, beside the insecure
  baseline, and under a control plane that tampers.
experiment: streambox
board: {kind: virt}
params: {tampers: 4}
# Each stream lasts about as long as one signature does, or longer.
cases:
  - {benchmark: [topk, distinct, power], windows: 6, pairs: 3}
  - {benchmark: join, windows: 12, pairs: 3}
  - {benchmark: [winsum, filter], windows: 32, pairs: 7}
timeout_s: 1800
same_board: true
expect:
  runs_in_tee: {min: 6}
  wrong_windows: {max: 0}
  tampering_detected_pct: {min: 100}
  tampers_of_each_kind: {min: 20}
  false_alarms: {max: 0}
  security_overhead_pct: {max: 25}
  audit_compression_ratio: {min: 5}
  data_plane_bytes: {max: 51200}

# SPDX-License-Identifier: Apache-2.0
name: driverlet
description: >-
  Records Linux's SD and USB drivers, and replays them in the secure world: at new addresses,
  under faults, and against Linux on SQLite's block traces.
experiment: driverlet
board: {kind: rpi3}
params:
  sizes: [1, 8, 32, 128, 256]
  requests: 600
  faults: 20
  rounds: 21
matrix:
  medium: [sd, usb]
timeout_s: 1200
expect:
  templates: {min: 20}
  replayed_requests: {min: 1000}
  mismatched_blocks: {max: 0}
  false_alarms: {max: 0}
  faults_detected_pct: {min: 100}
  transient_faults_recovered_pct: {min: 100}
  latency_ratio_vs_native_sync: {max: 1.0}
  replayer_bytes: {max: 16384}

# SPDX-License-Identifier: Apache-2.0
name: gpurip
description: >-
  Records LeNet from ncnn, Mesa and Linux's v3d driver, times its replay beside them, and replays it
  with no GPU stack: in a Linux process, in the secure world and on bare metal, and under faults.
experiment: gpurip
params:
  network: lenet
  rounds: 5
  timed: 20
  inputs: 100
  faults: 20
timeout_s: 1800
expect:
  replayed_inputs: {min: 100}
  max_abs_error: {max: 1.0e-4}
  startup_reduction_pct: {min: 95}
  inference_time_ratio: {max: 1.1}
  baremetal_replayer_bytes: {max: 51200}
  false_alarms: {max: 0}
  faults_injected: {min: 60}
  faults_recovered_pct: {min: 100}

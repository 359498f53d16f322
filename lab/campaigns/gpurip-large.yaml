# SPDX-License-Identifier: Apache-2.0
name: gpurip-large
description: >-
  The gpurip campaign for SqueezeNet and MobileNet.
experiment: gpurip
params:
  rounds: 3
  timed: 3
  inputs: 100
  faults: 20
matrix:
  network: [squeezenet, mobilenet]
timeout_s: 14400
expect:
  replayed_inputs: {min: 100}
  max_abs_error: {max: 1.0e-4}
  startup_reduction_pct: {min: 95}
  inference_time_ratio: {max: 1.1}
  baremetal_replayer_bytes: {max: 51200}
  false_alarms: {max: 0}
  faults_injected: {min: 120}
  faults_recovered_pct: {min: 100}

# SPDX-License-Identifier: Apache-2.0
name: driverlet-smoke
description: Checks that templates of both media replay right, and that faults are noticed.
experiment: driverlet
board: {kind: rpi3}
params: {requests: 40, faults: 2}
cases:
  - {medium: sd, sizes: [[1, 8]], rounds: 1}
  - {medium: usb, sizes: [[256]], rounds: 0}
reboot: needed
expect:
  mismatched_blocks: {max: 0}
  faults_detected_pct: {min: 100}
  transient_faults_recovered_pct: {min: 100}
  replayer_bytes: {max: 16384}

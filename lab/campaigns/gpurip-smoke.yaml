# SPDX-License-Identifier: Apache-2.0
name: gpurip-smoke
description: Checks that a recording of LeNet replays right in all three places, and under faults.
experiment: gpurip
params: {network: lenet, timed: 2, inputs: 5, faults: 2}
timeout_s: 900
expect:
  max_abs_error: {max: 1.0e-4}
  baremetal_replayer_bytes: {max: 51200}
  faults_recovered_pct: {min: 100}

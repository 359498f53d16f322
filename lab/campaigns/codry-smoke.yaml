# SPDX-License-Identifier: Apache-2.0
name: codry-smoke
description: Checks that LeNet is recorded from the cloud and replays right, after a misprediction and two faults of the link.
experiment: codry
params: {network: lenet, study: faults, link: direct, earlier_recordings: 0, mispredictions: 1, link_faults: 1, inputs: 2}
timeout_s: 900
expect:
  max_abs_error: {max: 1.0e-4}
  mispredictions_recovered_pct: {min: 100}
  link_faults_ended_cleanly: {min: 2}

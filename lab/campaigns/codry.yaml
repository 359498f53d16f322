# SPDX-License-Identifier: Apache-2.0
name: codry
description: >-
  Records LeNet from the cloud in the paper's four variants and on both links, and replays each in the
  client's secure world; then mispredicts, cuts the link and alters messages.
experiment: codry
params: {network: lenet}
cases:
  - {study: record, variant: [naive, metastate, deferral, speculation], link: [wifi, cellular]}
  - {study: faults, link: wifi, inputs: 3}
timeout_s: 1800
same_board: true
reboot: needed
expect:
  variants: {min: 4}
  max_abs_error: {max: 1.0e-4}
  round_trip_reduction_pct: {min: 90}
  sync_reduction_pct: {min: 72}
  write_sequences: {max: 1}
  mispredictions_injected: {min: 20}
  mispredictions_recovered_pct: {min: 100}
  false_alarms: {max: 0}

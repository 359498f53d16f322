# SPDX-License-Identifier: Apache-2.0
# The readings in rooms.csv are made up.
name: warm-rooms
experiment: streambox
board: {kind: virt}
params:
  csv: rooms.csv
  columns: {time: time, key: room, value: celsius, decimals: 1}
  window_ms: 60000
  pipeline:
    - {op: avg_per_key}
    - {op: filter, low: 18}

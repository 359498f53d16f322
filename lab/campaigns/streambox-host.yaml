# SPDX-License-Identifier: Apache-2.0
name: streambox-host
description: StreamBox-TZ's six benchmarks at the lab host's real speed, with the data plane in a process.
experiment: streambox
board: {kind: host}
params: {windows: 20, pairs: 3, memory_kib: 32768}
matrix:
  benchmark: [topk, distinct, join, winsum, filter, power]
  threads: [1, 2]
expect:
  wrong_windows: {max: 0}

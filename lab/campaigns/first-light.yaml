# SPDX-License-Identifier: Apache-2.0
name: first-light
description: >-
  A first look at a board's power: idle, then one core compressing a file, then both cores.
experiment: shell
board: {kind: virt}
image: stock
timeout_s: 180
params:
  commands:
    - cp /bin/busybox input
    - boardyard phase idle sleep 2
    - boardyard phase one_core gzip -9 -k input
    - |
      boardyard begin two_core
      taskset 1 gzip -9 -c input > first.gz & first=$!
      taskset 2 gzip -9 -c input > second.gz
      wait $first
      boardyard end two_core
    - |
      for packed in input.gz first.gz second.gz; do gunzip -c $packed | cmp - input; done
      boardyard metric compressed_bytes $(wc -c < input.gz) B
      sha256sum input *.gz > checksums.txt
      boardyard artifact checksums.txt
expect:
  idle_power_w: {min: 0}
  one_core_power_w: {above: idle_power_w}
  two_core_power_w: {above: one_core_power_w}

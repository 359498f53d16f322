# SPDX-License-Identifier: Apache-2.0
name: pack-levels
experiment: pack
board: {kind: virt}
matrix:
  level: [1, 9]
same_board: true
reboot: needed
expect:
  size[level=9]: {below: "size[level=1]"}

# SPDX-License-Identifier: Apache-2.0
name: psbox-smoke
description: Checks that a box's energy is the lab meter's over its balloons, with nobody else in them.
experiment: psbox
board: {kind: virt}
image: lab
cases:
  - {study: insulation, app: zstd, rival: xz}
  - {study: insulation, app: upload, rival: nc}
  - {study: adaptation, rival: bursts}
same_board: true
reboot: needed

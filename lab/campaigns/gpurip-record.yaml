# SPDX-License-Identifier: Apache-2.0
name: gpurip-record
description: Records LeNet as a whole and layer by layer, and replays it beside the full GPU stack.
experiment: gpurip-record
params: {network: lenet}
matrix:
  granularity: [network, layer]
reboot: needed
same_board: true
timeout_s: 900

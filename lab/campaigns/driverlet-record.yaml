# SPDX-License-Identifier: Apache-2.0
name: driverlet-record
description: Records a few of the SD card's requests. Add more from the campaign's coverage.
experiment: driverlet-record
board: {kind: rpi3}
params: {medium: sd}
matrix:
  write: [false, true]
  blocks: [1, 8]
reboot: needed

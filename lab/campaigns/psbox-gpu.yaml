# SPDX-License-Identifier: Apache-2.0
name: psbox-gpu
description: >-
  Power Sandbox on the GPU. Does the energy that LeNet is told of depend on who else runs inferences?
experiment: psbox
board: {kind: virt}
image: gpu
params: {study: insulation, app: lenet}
matrix:
  rival: [none, inferences, inference-bursts]
  accounting: [psbox, usage-share]
repeats: 3
order: shuffled
seed: 1
# Two virtual boards at once would take each other's time on the host.
same_board: true
reboot: needed
expect:
  psbox_gpu_energy_spread_pct: {max: 5}

# SPDX-License-Identifier: Apache-2.0
name: psbox
description: >-
  Power Sandbox. Does an app's energy depend on its rivals, on the CPU and on the radio? Who loses
  throughput when it enters its box? Can it keep to a power budget? It takes half an hour.
experiment: psbox
board: {kind: virt}
image: lab
cases:
  - study: insulation
    app: [gzip, waves]
    rival: [none, xz, sort+zstd, bursts]
    accounting: [psbox, usage-share]
  - study: insulation
    app: upload
    rival: [none, nc, httpd, ping]
    accounting: [psbox, usage-share]
  - {study: confinement, instances: [3, 4]}
  - {study: adaptation, rival: bursts, budget_mw: [15, 50, 200]}
repeats: 5
order: shuffled
seed: 1
# Two virtual boards at once would take each other's time on the host.
same_board: true
reboot: needed
runs_per_boot: 15
expect:
  psbox_energy_spread_pct: {max: 5}
  psbox_net_energy_spread_pct: {max: 5}
  baseline_energy_spread_pct: {min: 15}
  rival_throughput_loss_pct: {max: 5}
  budget_used_pct: {max: 105}

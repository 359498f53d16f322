# SPDX-License-Identifier: Apache-2.0
name: psbox
title: Power Sandbox
summary: >-
  An app cannot tell its own power from a shared rail, since other apps' work overlaps it and lingers after it.
  psbox gives the app the CPU, the radio or the GPU to itself for short spells, meters only those, and bills the
  app for the sharing that is lost. The campaign asks how far an app's energy depends on its rivals.
paper: >-
  Chapter 2 of Liwei Guo, Operating and Runtime Systems towards an Efficient and Secure Edge (University of Virginia, 2022)
campaign: psbox
takes: About half an hour
check: psbox-smoke
claims:
  - {figure: psbox_energy_spread_pct, label: "Spread of an app's CPU energy, in a box", paper: under 5%}
  - {figure: baseline_energy_spread_pct, label: "The same, with power divided by use", paper: up to 60%}
  - {figure: psbox_net_energy_spread_pct, label: "Spread of its radio energy, in a box", paper: under 5%}
  - figure: psbox_gpu_energy_spread_pct
    label: Spread of its GPU energy, in a box
    paper: under 5%
    campaign: psbox-gpu

# SPDX-License-Identifier: Apache-2.0
name: codry
title: CoDry
summary: >-
  A GPU recording must be made on the very GPU that will replay it, by a stack that a phone's secure world cannot hold.
  CoDry runs that stack in the cloud against the client's GPU, and hides the network's delay by deferring and predicting
  register accesses. The campaign records LeNet in the paper's four variants, over Wi-Fi and cellular links.
paper: >-
  Chapter 4 of Heejin Park, Towards Trustworthy On-Device Computation (Purdue University, 2022)
campaign: codry
takes: About 15 minutes
check: codry-smoke
claims:
  - {figure: round_trip_reduction_pct, label: Blocking round trips saved, paper: about 96%}
  - {figure: sync_reduction_pct, label: Memory traffic saved, paper: 72 to 99%}

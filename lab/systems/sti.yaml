# SPDX-License-Identifier: Apache-2.0
name: sti
title: STI
summary: >-
  A transformer is too large to keep in memory, and too slow to load on demand. STI cuts each layer into shards,
  stores each at several bit widths, and plans which to stream from flash so that an answer comes by its deadline.
  The campaign runs DistilBERT on SST-2 beside the paper's baselines, on the lab host's own CPU. It downloads the model.
paper: >-
  Chapter 4 of Liwei Guo, Operating and Runtime Systems towards an Efficient and Secure Edge (University of Virginia, 2022)
campaign: sti
takes: About 11 minutes
check: sti-smoke
claims:
  - figure: gain_over_load_exec_pp
    label: Accuracy gained over loading and then running
    paper: 19 to 21 points, for DynaBERT on four tasks

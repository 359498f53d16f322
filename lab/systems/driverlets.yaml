# SPDX-License-Identifier: Apache-2.0
name: driverlets
title: Driverlets
summary: >-
  A trustlet needs a driver to reach a device, and Linux's are too large to port. A driverlet replays what Linux's
  own driver did: a few signed templates, and a replayer that knows no device. The campaign records the SD and USB
  drivers of a virtual Raspberry Pi 3, and replays them in the secure world at new addresses and under faults.
paper: >-
  Chapter 5 of Liwei Guo, Operating and Runtime Systems towards an Efficient and Secure Edge (University of Virginia, 2022)
campaign: driverlet
takes: About 4 minutes
check: driverlet-smoke
claims:
  - figure: latency_ratio_vs_native_sync
    label: Time against Linux's synchronous I/O, on the slower medium
    paper: 0.67 on the card and 0.83 on USB, from its throughputs
  - figure: latency_ratio_vs_native_buffered
    label: Time against Linux with its page cache
    paper: 1.8 on the card and 1.5 on USB, from its throughputs
  - {figure: replayer_bytes, label: Size of the replayer, paper: "about 1,000 lines of code"}

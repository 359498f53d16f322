# SPDX-License-Identifier: Apache-2.0
name: gpurip
title: GPURip
summary: >-
  A GPU's software stack is large and slow to start, yet an inference makes it do the same thing every time. GPURip
  records that once from ncnn, Mesa and Linux's v3d driver, and a small replayer does it again on new inputs. The
  campaign replays LeNet on a model of the Raspberry Pi 4's GPU: in a process, in the secure world and on bare metal.
paper: >-
  Chapter 3 of Heejin Park, Towards Trustworthy On-Device Computation (Purdue University, 2022)
campaign: gpurip
takes: About 5 minutes
check: gpurip-smoke
claims:
  - {figure: startup_reduction_pct, label: Start-up time saved, paper: 77 to 99%}
  - {figure: inference_time_ratio, label: An inference's time against the full stack, paper: 0.96 to 1.19}
  - {figure: baremetal_replayer_bytes, label: Size of the bare-metal replayer, paper: about 50 KB}

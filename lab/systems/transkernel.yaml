# SPDX-License-Identifier: Apache-2.0
name: transkernel
title: Transkernel
summary: >-
  Suspending and resuming devices is mostly waiting, which a large core does dearly. ARK runs that part of
  an unmodified Linux on a Cortex-M3, translating it as it goes, and hands back to the CPU when something is amiss.
  The campaign counts what that costs on two kernels, checks every device after each cycle, and injects faults.
paper: >-
  Chapter 3 of Liwei Guo, Operating and Runtime Systems towards an Efficient and Secure Edge (University of Virginia, 2022)
campaign: transkernel
takes: About 10 minutes
check: transkernel-smoke
claims:
  - {figure: instruction_overhead, label: Overhead of translation, paper: "2.7 times, in cycles"}
  - {figure: baseline_instruction_overhead, label: Overhead of the baseline, paper: "13.9 times, in cycles"}
  - {figure: energy_saving_pct, label: Energy saved, paper: 34%}

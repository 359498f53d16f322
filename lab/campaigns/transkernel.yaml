# SPDX-License-Identifier: Apache-2.0
name: transkernel
description: >-
  Suspends and resumes two differently configured kernels on one ARK binary: beside native runs and
  the baseline, a hundred times over with every device checked, and under faults.
experiment: transkernel-two-kernels
params: {cycles: 55, rounds: 15, faults: 20}
timeout_s: 3600
expect:
  kernels: {min: 2}
  cycles: {min: 100}
  cpu_instructions_while_stopped: {max: 10}
  failed_cycles: {max: 0}
  false_alarms: {max: 0}
  fallbacks_injected: {min: 160}
  fallbacks_recovered_pct: {min: 100}
  instruction_overhead: {max: 2.0}
  other_instruction_overhead: {max: 2.0}

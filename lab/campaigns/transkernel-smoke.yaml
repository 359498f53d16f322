# SPDX-License-Identifier: Apache-2.0
name: transkernel-smoke
description: A few cycles of suspend and resume in each mode, and one fault of each kind.
experiment: transkernel
params: {cycles: 2, rounds: 1, faults: 1}
timeout_s: 600
expect:
  cycles: {min: 1}
  cpu_instructions_while_stopped: {max: 10}
  failed_cycles: {max: 0}
  fallbacks_recovered_pct: {min: 100}

# SPDX-License-Identifier: Apache-2.0
name: trustshadow-smoke
description: Runs three programs shielded, looks for a secret, and has Linux tamper once in each way.
experiment: trustshadow
board: {kind: virt}
params: {faults: 1}
matrix:
  study: [programs, leaks, tampering]
timeout_s: 900
same_board: true
reboot: needed
expect:
  programs_passed: {min: 3}
  plaintext_leaks: {max: 0}
  tampering_detected_pct: {min: 100}
  runtime_lines: {max: 6000}

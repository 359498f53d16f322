# SPDX-License-Identifier: Apache-2.0
name: trustshadow
description: >-
  Runs BusyBox, sqlite3 and nginx in the secure world, looks for a secret in ordinary memory and on the
  disk, has Linux tamper in ten ways, and compares the costs of operations, writes and responses.
experiment: trustshadow
board: {kind: virt}
params: {rounds: 5, faults: 20}
cases:
  - {study: [programs, leaks, tampering]}
  - study: operation
    operation: [null-call, open-close, mmap, page-fault, signal-install, signal-delivery, fork-exit,
                fork-exec, select, context-switch]
  - {study: file, writing: [sequential-write, random-write, sequential-sync, random-sync], protected: [false, true]}
  - {study: nginx, response_kib: [1, 16, 256, 1024]}
timeout_s: 1200
same_board: true
reboot: needed
expect:
  programs_passed: {min: 3}
  plaintext_leaks: {max: 0}
  native_memory_sightings: {min: 1}
  native_disk_sightings: {min: 1}
  tamperings: {min: 200}
  tampering_detected_pct: {min: 100}
  false_alarms: {max: 0}
  runtime_lines: {max: 6000}

# SPDX-License-Identifier: Apache-2.0
name: enigma-smoke
description: Checks that files on Enigma's disks stay whole and secret, on ext4 and F2FS and under faults.
experiment: enigma
board: {kind: rpi3}
params: {workload: database, k: 3, activities: 6, shuffle_after: 3, library: 100, template_blocks: [8]}
cases:
  - {study: cost, file_system: [ext4, f2fs]}
  - {study: faults, file_system: ext4, faults: 1}
same_board: true
reboot: needed
expect:
  corrupt_files: {max: 0}
  fsck_failures: {max: 0}
  plaintext_leaks: {max: 0}
  cheats_caught_pct: {min: 100}
  files_lost_to_cuts: {max: 0}

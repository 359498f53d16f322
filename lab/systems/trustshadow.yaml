# SPDX-License-Identifier: Apache-2.0
name: trustshadow
title: TrustShadow
summary: >-
  A program should not have to trust the Linux under it, nor be rewritten to do without. TrustShadow runs it
  unchanged in the secure world, forwards its system calls, checks the answers, and encrypts its memory and files.
  The campaign runs BusyBox, sqlite3 and nginx so, looks for a secret in a dump, has Linux tamper, and counts the cost.
paper: >-
  Le Guan and others, Building a Trustworthy Execution Environment to Defeat Exploits from Both Cyber Space and
  Physical Space for ARM (IEEE Transactions on Dependable and Secure Computing)
campaign: trustshadow
takes: About 10 minutes
check: trustshadow-smoke
claims:
  - {figure: null_call_shielded_instruction_ratio, label: "A null system call, in instructions", paper: "2.01 times, in time"}
  - {figure: runtime_lines, label: Lines of the runtime, paper: "5,638"}

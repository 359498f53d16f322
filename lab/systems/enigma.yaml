# SPDX-License-Identifier: Apache-2.0
name: enigma
title: Enigma
summary: >-
  Which files a trustlet reads, and where, can give away its secrets even if all is encrypted. Enigma hides its
  calls among those of sybil file systems, which replay recorded activity and whose data is never stored. The
  campaign runs six traced workloads on ext4 and F2FS, and has a classifier try to find the real one.
paper: >-
  Chapter 6 of Liwei Guo, Operating and Runtime Systems towards an Efficient and Secure Edge (University of Virginia, 2022)
campaign: enigma
takes: About 26 minutes
check: enigma-smoke
claims:
  - {figure: disk_overhead_pct, label: Disk overhead with 50 images, paper: 38%}
  - {figure: delay_ratio_k20, label: Delay with 20 images against no protection, paper: about 2}

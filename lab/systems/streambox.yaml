# SPDX-License-Identifier: Apache-2.0
name: streambox
title: StreamBox-TZ
summary: >-
  A gateway that analyses sensors' streams need not be able to read them. StreamBox-TZ keeps the data and a few
  primitives in TrustZone, leaves threads and scheduling to Linux, and logs each call so that the owner can check
  that the declared pipeline ran, on all of the data and in time. The campaign runs six benchmarks on OP-TEE.
paper: >-
  Chapter 2 of Heejin Park, Towards Trustworthy On-Device Computation (Purdue University, 2022)
campaign: streambox
takes: About 15 minutes
check: streambox-smoke
claims:
  - {figure: security_overhead_pct, label: Throughput lost to the TEE in the worst benchmark, paper: under 25%}
  - {figure: audit_compression_ratio, label: Compression of the audit log, paper: 5 to 6.7}
  - {figure: data_plane_bytes, label: Size of the data plane, paper: 42.5 KB}

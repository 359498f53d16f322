# SPDX-License-Identifier: Apache-2.0
# How all code for the secure world is compiled. It reads the C library's headers, but never links it.

FREESTANDING := -ffreestanding -fbuiltin -mgeneral-regs-only -mno-outline-atomics -fno-pie \
  -fno-stack-protector -fstack-clash-protection -fno-asynchronous-unwind-tables -fno-unwind-tables \
  -ffunction-sections -fdata-sections -D_DEFAULT_SOURCE -U_FORTIFY_SOURCE $(NO_PATHS)

// SPDX-License-Identifier: Apache-2.0
// Debian's LZ4, unmodified, where there is no C library.
#define LZ4_FREESTANDING 1
#define LZ4_memcpy __builtin_memcpy
#define LZ4_memmove __builtin_memmove
#define LZ4_memset __builtin_memset

#include <lz4.c>

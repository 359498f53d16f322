// SPDX-License-Identifier: Apache-2.0
// Sorting and merging 64-bit items in ascending order, with the CPU's vector instructions.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sbt_kernels {
    const char *name;
    // The three arrays hold `count` items each and do not overlap. Items are aligned to 8 bytes.
    void (*sort)(const int64_t *from, int64_t *to, int64_t *scratch, size_t count);
    // Of two sorted arrays, either of which may be empty. `to` overlaps neither. Unsorted arrays
    // give meaningless items, but nothing outside the arrays is touched.
    void (*merge)(const int64_t *left, size_t left_count, const int64_t *right, size_t right_count,
                  int64_t *to);
};

// The best that this CPU can run.
const struct sbt_kernels *sbt_best_kernels(void);

// The nth best that this CPU can run, or NULL.
const struct sbt_kernels *sbt_supported_kernels(size_t nth);

// Each exists only where it can be of use: NEON is all that a 64-bit Arm core needs.
extern const struct sbt_kernels sbt_avx2_kernels, sbt_neon_kernels, sbt_scalar_kernels;

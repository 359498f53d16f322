// SPDX-License-Identifier: Apache-2.0
#include "kernels.h"

#if defined(__aarch64__)
#include <arm_neon.h>

#define KERNEL static __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))
#define LANES 2

typedef int64x2_t vector;

#define load vld1q_s64
#define store vst1q_s64
#define greater(a, b) vreinterpretq_s64_u64(vcgtq_s64(a, b))
#define choose(mask, yes, no) vbslq_s64(vreinterpretq_u64_s64(mask), yes, no)

INLINE void order(vector *low, vector *high);

INLINE vector reversed(vector items)
{
    return vextq_s64(items, items, 1);
}

INLINE size_t count_set(const vector masks[4])
{
    return -vaddvq_s64(vaddq_s64(vaddq_s64(masks[0], masks[1]), vaddq_s64(masks[2], masks[3])));
}

INLINE void transpose(vector *a, vector *b)
{
    vector firsts = vzip1q_s64(*a, *b);
    *b = vzip2q_s64(*a, *b);
    *a = firsts;
}

INLINE void sort_bitonic_lanes(vector *a, vector *b)
{
    transpose(a, b);
    order(a, b);
    transpose(a, b);
}

INLINE void store_columns(int64_t *to, size_t apart, vector rows[LANES])
{
    transpose(&rows[0], &rows[1]);
    store(to, rows[0]);
    store(to + apart, rows[1]);
}

#include "merge_sort.h"

const struct sbt_kernels sbt_neon_kernels = {"neon", sort, merge};
#endif

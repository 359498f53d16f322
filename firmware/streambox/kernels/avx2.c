// SPDX-License-Identifier: Apache-2.0
#include "kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx2,popcnt")))
#define INLINE KERNEL inline __attribute__((always_inline))
#define LANES 4

// Typed as doubles, whose blend and mask instructions go by whole lanes. None is computed with.
typedef __m256d vector;

#define load(from) ((vector)_mm256_loadu_si256((const __m256i *)(from)))
#define store(to, items) _mm256_storeu_si256((__m256i *)(to), (__m256i)(items))
#define reversed(items) _mm256_permute4x64_pd(items, 0x1b)
#define greater(a, b) ((vector)_mm256_cmpgt_epi64((__m256i)(a), (__m256i)(b)))
#define choose(mask, yes, no) _mm256_blendv_pd(no, yes, mask)

INLINE void order(vector *low, vector *high);

INLINE size_t count_set(const vector masks[2])
{
    __m256 halved = _mm256_shuffle_ps((__m256)masks[0], (__m256)masks[1], 0x88);
    return _mm_popcnt_u32(_mm256_movemask_ps(halved));
}

// Either transposition undoes itself.
INLINE void transpose_halves(vector *a, vector *b)
{
    vector lows = _mm256_insertf128_pd(*a, _mm256_castpd256_pd128(*b), 1);
    *b = _mm256_permute2f128_pd(*a, *b, 0x31);
    *a = lows;
}

INLINE void transpose_within_halves(vector *a, vector *b)
{
    vector evens = _mm256_unpacklo_pd(*a, *b);
    *b = _mm256_unpackhi_pd(*a, *b);
    *a = evens;
}

INLINE void sort_bitonic_lanes(vector *a, vector *b)
{
    transpose_halves(a, b);
    order(a, b);
    transpose_within_halves(a, b);
    order(a, b);
    transpose_within_halves(a, b);
    transpose_halves(a, b);
}

INLINE void store_columns(int64_t *to, size_t apart, vector rows[LANES])
{
    transpose_within_halves(&rows[0], &rows[1]);
    transpose_within_halves(&rows[2], &rows[3]);
    transpose_halves(&rows[0], &rows[2]);
    transpose_halves(&rows[1], &rows[3]);
    store(to, rows[0]);
    store(to + apart, rows[1]);
    store(to + 2 * apart, rows[2]);
    store(to + 3 * apart, rows[3]);
}

#include "merge_sort.h"

const struct sbt_kernels sbt_avx2_kernels = {"avx2", sort, merge};
#endif

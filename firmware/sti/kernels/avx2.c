// SPDX-License-Identifier: Apache-2.0
#include "kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#define KERNEL static __attribute__((target("avx2,fma")))
#define INLINE KERNEL inline __attribute__((always_inline))
#define LANES 8
#define FLOAT_TILE_TOKENS 6
#define TILE_VECTORS 1
#define TILE_TOKENS 9
#define DOT_STEPS(bits) (PRODUCTS_IN_16_BITS(bits) / 2)

typedef __m256 floats;
typedef int32_t ints __attribute__((vector_size(32)));
typedef __m256i bytes;
typedef ints sums;
typedef struct {
    __m256i sixteens[4];
} dictionary;

#define load _mm256_loadu_ps
#define store _mm256_storeu_ps
#define splat _mm256_set1_ps
#define fused _mm256_fmadd_ps
#define larger _mm256_max_ps
#define to_ints(values) ((ints)_mm256_cvtps_epi32(values))
#define to_floats(values) _mm256_cvtepi32_ps((__m256i)(values))
#define from_bits(values) ((floats)(values))

#define load_bytes(from) _mm256_loadu_si256((const __m256i *)(from))
#define shift_down _mm256_srli_epi16
#define start_sums(value) ((sums)_mm256_set1_epi32(value))
#define end_sums(sum) (sum)

INLINE void store_levels(int8_t *to, ints values)
{
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)values),
                                     _mm256_extracti128_si256((__m256i)values, 1));
    _mm_storel_epi64((__m128i *)to, _mm_packs_epi16(shorts, shorts));
}

INLINE dictionary load_dictionary(const uint8_t *from)
{
    dictionary entries;
    for (int n = 0; n < 4; n++)
        entries.sixteens[n] =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)from + n));
    return entries;
}

INLINE bytes join(bytes low, bytes high, int low_bits)
{
    bytes mask = _mm256_set1_epi8((1 << low_bits) - 1);
    return (low & mask) | _mm256_andnot_si256(mask, _mm256_slli_epi16(high, low_bits));
}

/* A shuffle chooses among sixteen. An index's higher bits, moved to the top, steer blends. */
INLINE bytes look_up(const dictionary *entries, bytes indexes, int bits)
{
    bytes low = indexes & _mm256_set1_epi8(0x0f), fifth = _mm256_slli_epi16(indexes, 3);
    bytes found = _mm256_shuffle_epi8(entries->sixteens[0], low);
    if (bits >= 5)
        found = _mm256_blendv_epi8(found, _mm256_shuffle_epi8(entries->sixteens[1], low), fifth);
    if (bits < 6)
        return found;
    bytes upper = _mm256_blendv_epi8(_mm256_shuffle_epi8(entries->sixteens[2], low),
                                     _mm256_shuffle_epi8(entries->sixteens[3], low), fifth);
    return _mm256_blendv_epi8(found, upper, _mm256_slli_epi16(indexes, 2));
}

INLINE sums dot(sums sum, const bytes *weights, const int8_t *levels, const int steps)
{
    __m256i pairs = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (int n = 0; n < steps; n++) {
        int32_t four;
        memcpy(&four, levels + 4 * n, sizeof four);
        pairs = _mm256_add_epi16(pairs, _mm256_maddubs_epi16(weights[n], _mm256_set1_epi32(four)));
    }
    sum += (sums)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
    __asm__("" : "+x"(sum)); /* or the compiler regroups the additions, and spills */
    return sum;
}

#include "fused_multiply.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

const struct kernels avx2_kernels = KERNELS_NAMED("avx2");
#endif

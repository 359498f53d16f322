// SPDX-License-Identifier: Apache-2.0
/* AVX-512 with VNNI's dot product and VBMI's 64-byte look-up: Ice Lake, Zen 4 and later. */
#include "kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#define KERNEL static __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512vnni")))
#define INLINE KERNEL inline __attribute__((always_inline))
#define LANES 16
#define FLOAT_TILE_TOKENS 8
#define TILE_VECTORS 2
#define TILE_TOKENS 13
#define DOT_STEPS(bits) 1

typedef __m512 floats;
typedef int32_t ints __attribute__((vector_size(64)));
typedef __m512i bytes, dictionary;
typedef ints sums;

#define load _mm512_loadu_ps
#define store _mm512_storeu_ps
#define splat _mm512_set1_ps
#define fused _mm512_fmadd_ps
#define larger _mm512_max_ps
#define to_ints(values) ((ints)_mm512_cvtps_epi32(values))
#define to_floats(values) _mm512_cvtepi32_ps((__m512i)(values))
#define from_bits(values) ((floats)(values))
#define store_levels(to, values)                                                                   \
    _mm_storeu_si128((__m128i *)(to), _mm512_cvtsepi32_epi8((__m512i)(values)))

#define load_bytes _mm512_loadu_si512
#define load_dictionary _mm512_loadu_si512
#define shift_down _mm512_srli_epi16
#define look_up(entries, indexes, bits) _mm512_permutexvar_epi8(indexes, *(entries))
#define start_sums(value) ((sums)_mm512_set1_epi32(value))
#define end_sums(sum) (sum)

INLINE bytes join(bytes low, bytes high, int low_bits)
{
    enum { SECOND_IF_THIRD_ELSE_FIRST = 0xd8 };
    return _mm512_ternarylogic_epi32(_mm512_slli_epi16(high, low_bits), low,
                                     _mm512_set1_epi8((1 << low_bits) - 1),
                                     SECOND_IF_THIRD_ELSE_FIRST);
}

INLINE sums dot(sums sum, const bytes *weights, const int8_t *levels, const int steps)
{
    (void)steps;
    int32_t four;
    memcpy(&four, levels, sizeof four);
    /* With the intrinsic, GCC 12 copies each sum to another register and back. */
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(*weights), "v"(_mm512_set1_epi32(four)));
    return sum;
}

#include "fused_multiply.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi") &&
           __builtin_cpu_supports("avx512vnni");
}

const struct kernels avx512_kernels = KERNELS_NAMED("avx512");
#endif

// SPDX-License-Identifier: Apache-2.0
#include "columns.h"

#include <streambox/wire.h>

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 static __attribute__((target("avx2")))
#define SUITS_AVX2(words) ((words) == 3 && __builtin_cpu_supports("avx2"))
#define EIGHT_EVENTS 24 // words

// In the three vectors of eight events, a field never has the same lane twice.
AVX2 __m256i field_of_eight(const void *first)
{
    const __m256i *from = first;
    __m256i five = _mm256_blend_epi32(_mm256_loadu_si256(from), _mm256_loadu_si256(from + 1), 0x92);

    return _mm256_blend_epi32(five, _mm256_loadu_si256(from + 2), 0x24);
}

AVX2 const uint32_t *skip_eights(const uint32_t *event, const uint32_t *end, uint32_t start_ms,
                                 uint32_t length_ms)
{
    const __m256i start = _mm256_set1_epi32(start_ms), length = _mm256_set1_epi32(length_ms);

    for (; end - event >= EIGHT_EVENTS; event += EIGHT_EVENTS) {
        __m256i since = _mm256_sub_epi32(field_of_eight(event + SBT_TIME), start);

        if (_mm256_movemask_epi8(_mm256_cmpeq_epi32(_mm256_max_epu32(since, length), since)))
            break;
    }
    return event;
}

// It reads into the event after the last eight.
AVX2 int64_t sum_eights(const int32_t *events, size_t eights)
{
    __v4di sums = {0};

    for (; eights--; events += EIGHT_EVENTS) {
        __m256i values = field_of_eight(events + SBT_VALUE);

        sums += (__v4di)_mm256_cvtepi32_epi64(_mm256_castsi256_si128(values)) +
                (__v4di)_mm256_cvtepi32_epi64(_mm256_extracti128_si256(values, 1));
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}
#endif

const uint32_t *sbt_first_outside(const uint32_t *event, const uint32_t *end, size_t words,
                                  uint32_t start_ms, uint32_t length_ms)
{
#ifdef SUITS_AVX2
    if (SUITS_AVX2(words))
        event = skip_eights(event, end, start_ms, length_ms);
#endif
    // Four at a time while they last, as the loop itself costs as much as a test.
    while ((size_t)(end - event) >= 4 * words && event[SBT_TIME] - start_ms < length_ms &&
           event[words + SBT_TIME] - start_ms < length_ms &&
           event[2 * words + SBT_TIME] - start_ms < length_ms &&
           event[3 * words + SBT_TIME] - start_ms < length_ms)
        event += 4 * words;
    while (event < end && event[SBT_TIME] - start_ms < length_ms)
        event += words;
    return event;
}

int64_t sbt_sum_values(const int32_t *events, size_t count, size_t words)
{
    int64_t sum = 0;
    size_t done = 0;

#ifdef SUITS_AVX2
    if (SUITS_AVX2(words) && count) {
        done = (count - 1) / 8 * 8;
        sum = sum_eights(events, done / 8);
    }
#endif
#pragma GCC unroll 4
    for (size_t n = done; n < count; n++)
        sum += events[n * words + SBT_VALUE];
    return sum;
}

/* SPDX-License-Identifier: Apache-2.0 */
/* Conversions between floats of 32 and 16 bits, rounding to the nearest and then to even. */
#ifndef V3D_HALF_H
#define V3D_HALF_H

#include <stdint.h>

union float_bits {
    uint32_t bits;
    float value;
};

/* Of the low 16 bits of `half`. */
static inline uint32_t half_to_float_bits(uint32_t half)
{
    union float_bits shifted = {.bits = (half & 0x7fff) << 13};
    union float_bits scaled = {.value = shifted.value * 0x1p112f};
    uint32_t not_finite = (half & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;

    return (half & 0x8000) << 16 | scaled.bits | not_finite;
}

static inline uint32_t half_from_float_bits(uint32_t bits)
{
    union float_bits size = {.bits = bits & 0x7fffffff};
    /* Beside 0.5, a float's last place is worth the least half, so the addition does the rounding.
     */
    union float_bits tiny = {.value = size.value + 0.5f};
    uint32_t half = (size.bits - 0x38000000 + 0xfff + (size.bits >> 13 & 1)) >> 13;

    half = size.bits < 0x38800000 ? tiny.bits - 0x3f000000 : half;
    half = size.bits >= 0x47800000 ? 0x7c00 : half;
    half = size.bits > 0x7f800000 ? 0x7e00 : half;
    return (bits >> 16 & 0x8000) | half;
}

#endif

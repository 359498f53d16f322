// SPDX-License-Identifier: Apache-2.0
/* Armv8.0, such as the Cortex-A53, A72 and A73. */
#include "kernels.h"

#if defined(__aarch64__)
#define KERNEL static
#define TILE_VECTORS 1
#define TILE_TOKENS 9
#define DOT_STEPS(bits) MIN(PRODUCTS_IN_16_BITS(bits), 4)

#include "neon_vectors.h"

/* Two lanes for each row, which are added at the end. */
typedef struct {
    int32x4_t low, high;
} sums;

INLINE sums start_sums(int32_t value)
{
    int32x4_t once_a_row = {value, 0, value, 0};
    return (sums){once_a_row, once_a_row};
}

#define end_sums(sum) vpaddq_s32((sum).low, (sum).high)

INLINE sums dot(sums sum, const bytes *weights, const int8_t *levels, const int steps)
{
    int16x8_t low = vdupq_n_s16(0), high = low;
#pragma GCC unroll 4
    for (int n = 0; n < steps; n++) {
        int32_t four;
        memcpy(&four, levels + 4 * n, sizeof four);
        int8x16_t a = (int8x16_t)weights[n], b = (int8x16_t)vdupq_n_s32(four);
        low = n ? vmlal_s8(low, vget_low_s8(a), vget_low_s8(b))
                : vmull_s8(vget_low_s8(a), vget_low_s8(b));
        high = n ? vmlal_high_s8(high, a, b) : vmull_high_s8(a, b);
    }
    return (sums){vpadalq_s16(sum.low, low), vpadalq_s16(sum.high, high)};
}

#include "fused_multiply.h"

static bool is_supported(void)
{
    return true;
}

const struct kernels neon_kernels = KERNELS_NAMED("neon");
#endif

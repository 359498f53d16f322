// SPDX-License-Identifier: Apache-2.0
/* Armv8.0, such as the Cortex-A53, A72 and A73. */
#include "kernels.h"

#if defined(__aarch64__)
#define KERNEL static
#define TILE_VECTORS 1
#define TILE_TOKENS 9
#define DOT_STEPS 2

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

/* Two products fit in 16 bits, so only every other one is widened. */
INLINE sums dot(sums sum, const bytes *weights, const int8_t *levels)
{
    int32x4x2_t fours = vld2q_dup_s32((const int32_t *)levels);
    int8x16_t first = (int8x16_t)weights[0], first_levels = (int8x16_t)fours.val[0];
    int8x16_t second = (int8x16_t)weights[1], second_levels = (int8x16_t)fours.val[1];
    int16x8_t low = vmull_s8(vget_low_s8(first), vget_low_s8(first_levels));
    int16x8_t high = vmull_high_s8(first, first_levels);
    low = vmlal_s8(low, vget_low_s8(second), vget_low_s8(second_levels));
    high = vmlal_high_s8(high, second, second_levels);
    return (sums){vpadalq_s16(sum.low, low), vpadalq_s16(sum.high, high)};
}

#include "fused_multiply.h"

static bool is_supported(void)
{
    return true;
}

const struct kernels neon_kernels = KERNELS_NAMED("neon");
#endif

// SPDX-License-Identifier: Apache-2.0
/* Armv8.2 with the dot product, such as the Cortex-A55 and A76. */
#include "kernels.h"

#if defined(__aarch64__)
#include <sys/auxv.h>

#define KERNEL static __attribute__((target("arch=armv8.2-a+dotprod")))
#define TILE_VECTORS 2
#define TILE_TOKENS 8
#define DOT_STEPS(bits) 4

#include "neon_vectors.h"

typedef int32x4_t sums;

#define start_sums vdupq_n_s32
#define end_sums(sum) (sum)

INLINE sums dot(sums sum, const bytes *weights, const int8_t *levels, const int steps)
{
    (void)steps;
    int8x16_t sixteen = vld1q_s8(levels);
    sum = vdotq_laneq_s32(sum, (int8x16_t)weights[0], sixteen, 0);
    sum = vdotq_laneq_s32(sum, (int8x16_t)weights[1], sixteen, 1);
    sum = vdotq_laneq_s32(sum, (int8x16_t)weights[2], sixteen, 2);
    return vdotq_laneq_s32(sum, (int8x16_t)weights[3], sixteen, 3);
}

#include "fused_multiply.h"

static bool is_supported(void)
{
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
}

const struct kernels neon_dot_kernels = KERNELS_NAMED("neon-dot");
#endif

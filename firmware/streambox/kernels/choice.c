// SPDX-License-Identifier: Apache-2.0
#include "kernels.h"

const struct sbt_kernels *sbt_supported_kernels(size_t nth)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && nth-- == 0)
        return &sbt_avx2_kernels;
#endif
#if defined(__aarch64__)
    return nth == 0 ? &sbt_neon_kernels : NULL;
#else
    return nth == 0 ? &sbt_scalar_kernels : NULL;
#endif
}

const struct sbt_kernels *sbt_best_kernels(void)
{
    return sbt_supported_kernels(0);
}

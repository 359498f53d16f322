// SPDX-License-Identifier: Apache-2.0
#include "kernels.h"

static const struct kernels *const best_first[] = {
#if defined(__x86_64__)
    &avx512_kernels,
    &avx2_kernels,
#elif defined(__aarch64__)
    &neon_dot_kernels,
    &neon_kernels,
#endif
    &scalar_kernels,
};

const struct kernels *kernels_supported(uint32_t nth)
{
    for (size_t n = 0; n < COUNT_OF(best_first); n++)
        if (best_first[n]->is_supported() && nth-- == 0)
            return best_first[n];
    return NULL;
}

const char *sti_kernels(uint32_t nth)
{
    const struct kernels *kernels = kernels_supported(nth);
    return kernels ? kernels->name : NULL;
}

// SPDX-License-Identifier: Apache-2.0
#ifndef STI_TESTS_RANDOM_H
#define STI_TESTS_RANDOM_H

#include <stdint.h>
#include <stdlib.h>

static inline uint32_t between(uint32_t least, uint32_t most)
{
    return least + (uint32_t)rand() % (most - least + 1);
}

static inline void fill_floats(float *values, size_t count, float most)
{
    for (size_t n = 0; n < count; n++)
        values[n] = most * (2.0f * rand() / (float)RAND_MAX - 1);
}

#endif

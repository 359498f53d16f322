/* SPDX-License-Identifier: Apache-2.0 */
/* A QPU's value: 16 lanes of 32 bits. */
#ifndef V3D_LANES_H
#define V3D_LANES_H

#include <stdalign.h>
#include <stdint.h>

#define LANES 16
/* Kept a loop, since GCC vectorises that more surely than 16 statements. */
#define EACH_LANE(i) _Pragma("GCC unroll 1") for (unsigned int i = 0; i < LANES; i++)

/* As a mask, each lane is all ones or all zeros. */
typedef union {
    alignas(64) uint32_t u[LANES];
    int32_t s[LANES];
    float f[LANES];
} lanes;

static inline void lanes_fill(lanes *out, uint32_t value)
{
    EACH_LANE(i) {
        out->u[i] = value;
    }
}

#endif

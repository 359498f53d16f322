/* SPDX-License-Identifier: Apache-2.0 */
/* A QPU's value: 16 lanes of 32 bits. */
#ifndef V3D_LANES_H
#define V3D_LANES_H

#include <stdalign.h>
#include <stdint.h>

#define LANES 16
/* Kept a loop, since GCC vectorises that more surely than 16 statements. */
#define EACH_LANE(i) _Pragma("GCC unroll 1") for (unsigned int i = 0; i < LANES; i++)

typedef uint32_t eight_lanes __attribute__((vector_size(32)));

/* As a mask, each lane is all ones or all zeros. */
typedef union {
    alignas(64) uint32_t u[LANES];
    int32_t s[LANES];
    float f[LANES];
    eight_lanes halves[2];
} lanes;

/* An assignment is made of narrower stores, and the next wide load must wait for them all. */
static inline void lanes_copy(lanes *out, const lanes *in)
{
    out->halves[0] = in->halves[0];
    out->halves[1] = in->halves[1];
}

static inline void lanes_fill(lanes *out, uint32_t value)
{
    EACH_LANE(i) {
        out->u[i] = value;
    }
}

#endif

/* SPDX-License-Identifier: Apache-2.0 */
/* The GPU's stamps for the power model. The layout and the states are ../../rings.py's. */
#ifndef V3D_STAMPS_H
#define V3D_STAMPS_H

#include <stddef.h>

#include "core/v3d.h"

#define STAMPS_NEVER INT64_MAX

struct stamps {
    struct ring *ring; /* or NULL, and then nothing is stamped */
    uint32_t state;
    int64_t gate_at_ns; /* when the GPU will power down if no job comes, or STAMPS_NEVER */
};

/* `activity` is the board's shared memory, whose last ring is the GPU's. */
void stamps_open(struct stamps *stamps, uint8_t *activity, size_t size, unsigned int cores);

/* Call it whenever the GPU may have changed, and at `gate_at_ns`. */
void stamps_note(struct stamps *stamps, const struct v3d *gpu, struct work work, int64_t now_ns);

#endif

// SPDX-License-Identifier: Apache-2.0
/* Room for the activations of one input. */
#ifndef STI_WORKSPACE_H
#define STI_WORKSPACE_H

#include "../kernels/kernels.h"

/* A worker's, for one head at a time. */
struct attention_space {
    struct rows projected; /* queries, keys and values */
    float *keys;           /* in panels, as a matrix with a row for each token */
    struct rows scores;
};

struct workspace {
    uint32_t capacity; /* in tokens, a multiple of DIMENSION_STEP */
    struct operand hidden;
    struct operand inner[STI_MAX_SHARDS]; /* a head's context, and later the shard's neurons */
    struct attention_space attention[STI_MAX_THREADS];
    void *memory;
};

/* It keeps the room that it has, unless that is too little or was for an unusually long input. */
enum sti_status workspace_fit(struct workspace *space, const struct file_header *header,
                              uint32_t workers, uint32_t tokens);
void workspace_free(struct workspace *space);

#endif

// SPDX-License-Identifier: Apache-2.0
/* A small shard file of random weights, in memory. Engines on it have the scalar kernels. */
#ifndef STI_TESTS_SAMPLE_H
#define STI_TESTS_SAMPLE_H

#include "format.h"

#define SAMPLE_LAYERS 4
#define SAMPLE_HEADS 2 /* and it is prepared for a width of 1 too, at 2, 5 and 32 bits */

extern uint8_t sample[];
extern size_t sample_bytes;

struct layer_entry *sample_entry(uint32_t width, uint32_t layer);

/* Makes it afresh, and always the same. */
void sample_make(void);

/* Puts the checksums right after a change. */
void sample_seal(void);

/* Writes it to a file, and returns the path, which is always the same. */
const char *sample_save(void);

#endif

// SPDX-License-Identifier: Apache-2.0
/* A shard's matrices, as views of the bytes that were read. */
#ifndef STI_SHARD_H
#define STI_SHARD_H

#include "format.h"

/*
 * At full fidelity `weights` is floats, as [panel of 16 rows][column][row in panel].
 *
 * Otherwise a weight is scales[row] * (dictionary[index] - DICTIONARY_ZERO(bits)), and `weights` is
 * [panel][group of 32 columns][`bits` planes][row in panel][4]. The byte at one place in each of a
 * group's planes makes a little-endian number of eight indexes, for every fourth column. So vectors
 * of any length decode with shifts alone, to the order that dot-product instructions take.
 */
struct matrix {
    uint32_t rows, columns, bits;
    const void *weights;
    const uint8_t *dictionary; /* repeated to DICTIONARY_BYTES, so stray high bits do no harm */
    const float *scales;
    const struct outlier *outliers; /* by row */
    uint32_t outlier_count;
    const float *bias; /* only in the reading half */
};

enum sublayer { ATTENTION, FEED_FORWARD, SUBLAYERS };

/*
 * The reading half has the query, key and value of a head, stacked, and the FFN's first matrix.
 * The writing half has the head's output matrix and the FFN's second. False if it is malformed.
 */
bool shard_parse_half(const struct file_header *header, enum half half, uint32_t bits,
                      const uint8_t *bytes, size_t size, struct matrix matrices[SUBLAYERS]);

#endif

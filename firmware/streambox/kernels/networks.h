// SPDX-License-Identifier: Apache-2.0
// Sorting networks on blocks of eight items, held in registers. No branch depends on an item.
//
// The file of an instruction set first defines KERNEL, INLINE, LANES, the type `vector`, and:
//   load(from), store(to, items)
//   reversed(items)
//   greater(a, b)                   all ones in the lanes where a > b
//   choose(mask, yes, no)
//   count_set(masks)                how many of the eight lanes of several masks are all ones
//   sort_bitonic_lanes(&a, &b)      sorts each of two vectors whose lanes are bitonic
//   store_columns(to, apart, rows)  of LANES rows; column n goes to `to + n * apart`
#pragma once

#include <stdbool.h>

#include "kernels.h"

#define BLOCK 8
#define VECTORS (BLOCK / LANES)
#define TILE (BLOCK * LANES)
#define UNROLL(...) _Pragma("GCC unroll 32") for (__VA_ARGS__)

INLINE void order(vector *low, vector *high)
{
    vector a = *low, b = *high, swap = greater(a, b);
    *low = choose(swap, b, a);
    *high = choose(swap, a, b);
}

// Makes a sorted block of each column of a tile, by Batcher's odd-even network.
INLINE void sort_tile(const int64_t *from, int64_t *to)
{
    static const uint8_t pairs[][2] = {
        {0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {1, 2}, {5, 6},
        {0, 4}, {1, 5}, {2, 6}, {3, 7}, {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6},
    };
    vector rows[BLOCK];
    UNROLL(size_t n = 0; n < BLOCK; n++)
        rows[n] = load(from + n * LANES);
    UNROLL(size_t n = 0; n < sizeof pairs / sizeof *pairs; n++)
        order(&rows[pairs[n][0]], &rows[pairs[n][1]]);
    UNROLL(size_t n = 0; n < BLOCK; n += LANES)
        store_columns(to + n, BLOCK, rows + n);
}

INLINE void store_bitonic_sorted(int64_t *to, vector block[VECTORS])
{
    UNROLL(size_t gap = VECTORS / 2; gap > 0; gap /= 2)
        UNROLL(size_t n = 0; n < VECTORS; n++)
            if (!(n & gap))
                order(&block[n], &block[n + gap]);
    UNROLL(size_t n = 0; n < VECTORS; n += 2) {
        sort_bitonic_lanes(&block[n], &block[n + 1]);
        store(to + n * LANES, block[n]);
        store(to + (n + 1) * LANES, block[n + 1]);
    }
}

// Stores the lower or the upper half of two sorted blocks, by half a bitonic merge. Returns how
// many of the upper half's items are the left's, which is how many of the lower's are the right's.
INLINE size_t merge_half(const int64_t *left, const int64_t *right, int64_t *to, bool upper)
{
    vector half[VECTORS], masks[VECTORS];
    UNROLL(size_t n = 0; n < VECTORS; n++) {
        vector a = load(left + n * LANES), b = reversed(load(right + BLOCK - (n + 1) * LANES));
        masks[n] = greater(a, b);
        half[n] = upper ? choose(masks[n], a, b) : choose(masks[n], b, a);
    }
    store_bitonic_sorted(to, half);
    return count_set(masks);
}

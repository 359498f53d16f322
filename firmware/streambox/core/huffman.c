// SPDX-License-Identifier: Apache-2.0
#include "huffman.h"

#define NODES (2 * AUDIT_SYMBOLS - 1)
#define NUMBER_BITS 8 // a tree is its weight above its root's number, which so breaks ties
#define NUMBER_MASK ((1u << NUMBER_BITS) - 1)

// The trees stay in order, with the lightest last.
static void insert(uint32_t *trees, uint32_t count, uint32_t tree)
{
    for (; count && trees[count - 1] < tree; count--)
        trees[count] = trees[count - 1];
    trees[count] = tree;
}

void huffman_codes(const uint32_t weights[AUDIT_SYMBOLS], struct huffman_code codes[AUDIT_SYMBOLS])
{
    uint32_t trees[AUDIT_SYMBOLS], count = 0;
    uint32_t next_of_length[HUFFMAN_MOST_BITS + 1] = {0};
    uint8_t parents[NODES], depths[NODES];

    for (uint32_t symbol = AUDIT_SYMBOLS; symbol--;)
        insert(trees, count++, (weights[symbol] + 1) << NUMBER_BITS | symbol);
    for (uint32_t node = AUDIT_SYMBOLS; node < NODES; node++) {
        uint32_t first = trees[--count], second = trees[--count];

        parents[first & NUMBER_MASK] = parents[second & NUMBER_MASK] = node;
        insert(trees, count++, (first & ~NUMBER_MASK) + (second & ~NUMBER_MASK) + node);
    }
    depths[NODES - 1] = 0;
    for (uint32_t node = NODES - 1; node--;)
        depths[node] = depths[parents[node]] + 1;
    for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++)
        next_of_length[depths[symbol]]++;
    for (uint32_t length = 1, code = 0; length <= HUFFMAN_MOST_BITS; length++) {
        uint32_t of_length = next_of_length[length];

        next_of_length[length] = code;
        code = (code + of_length) << 1;
    }
    for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++)
        codes[symbol] = (struct huffman_code){next_of_length[depths[symbol]]++, depths[symbol]};
}

// SPDX-License-Identifier: Apache-2.0
#include "huffman.h"

#define NODES (2 * AUDIT_SYMBOLS - 1)

struct node {
    uint32_t weight;
    uint32_t parent; // 0 while it has none
};

static void adopt_lightest(struct node *nodes, uint32_t parent)
{
    struct node *lightest = NULL;

    for (struct node *each = nodes; each < nodes + parent; each++)
        if (!each->parent && (!lightest || each->weight < lightest->weight))
            lightest = each;
    lightest->parent = parent;
    nodes[parent].weight += lightest->weight;
}

void huffman_codes(const uint32_t weights[AUDIT_SYMBOLS], struct huffman_code codes[AUDIT_SYMBOLS])
{
    struct node nodes[NODES] = {0};
    uint32_t next = 0;

    for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++)
        nodes[symbol].weight = weights[symbol] + 1;
    for (uint32_t parent = AUDIT_SYMBOLS; parent < NODES; parent++) {
        adopt_lightest(nodes, parent);
        adopt_lightest(nodes, parent);
    }
    for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++) {
        codes[symbol].length = 0;
        for (uint32_t at = symbol; nodes[at].parent; at = nodes[at].parent)
            codes[symbol].length++;
    }
    for (uint32_t length = 1; length <= HUFFMAN_MOST_BITS; length++, next <<= 1)
        for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++)
            if (codes[symbol].length == length)
                codes[symbol].bits = next++;
}

// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "audit.h"

#define HUFFMAN_MOST_BITS 23 // since the 26th Fibonacci number exceeds any total of weights

struct huffman_code {
    uint32_t bits;
    uint32_t length;
};

// The canonical code, with 1 added to each weight. They add up to less than 65,536.
// Of nodes that weigh the same, the one with the lower number is joined first.
void huffman_codes(const uint32_t weights[AUDIT_SYMBOLS], struct huffman_code codes[AUDIT_SYMBOLS]);

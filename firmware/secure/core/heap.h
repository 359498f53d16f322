// SPDX-License-Identifier: Apache-2.0
// First fit, from a list of free blocks in the order of their addresses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap {
    uintptr_t start, end;
    struct heap_block *first_free;
};

// `memory` and `size` are multiples of 16, as all that is taken will be.
void heap_init(struct heap *heap, void *memory, size_t size);
void *heap_take(struct heap *heap, size_t size);
// False, with nothing changed, for what is not in use.
bool heap_give(struct heap *heap, void *memory);

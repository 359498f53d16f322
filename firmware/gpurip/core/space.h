// SPDX-License-Identifier: Apache-2.0
// The live mappings, and where each lies in the pool of GPU memory. The verifier and the
// interpreter make the same calls in the same order, so what fitted for one fits for the other.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPACE_MAPPINGS_MAX 1024

struct mapping {
    uint32_t page, pages, pool_page;
    bool is_writeable;
    uint32_t index, own_pages; // For the interpreter to set: see trimming.h
};

struct space {
    uint32_t count;
    struct mapping mappings[SPACE_MAPPINGS_MAX]; // In the pool's order
};

// Gives it the first gap in the pool that is large enough. NULL unless it is whole pages below
// 4 GiB, other than page 0 and those that are mapped already, and there is a place in the list.
struct mapping *space_map(struct space *space, uint64_t address, uint64_t size, bool is_writeable);
// False if no mapping starts there.
bool space_unmap(struct space *space, uint64_t address, struct mapping *removed);
// The one mapping that holds all of the range, or NULL.
const struct mapping *space_find(const struct space *space, uint64_t address, uint64_t size);

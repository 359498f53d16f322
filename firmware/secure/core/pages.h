// SPDX-License-Identifier: Apache-2.0
// Runs of pages, by number. The books lie apart from the pages, where no device can spoil them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pages {
    size_t count;
    uint32_t *runs; // For each page, the length of the run in use that starts there. At first all 0
};

bool pages_take(struct pages *pages, size_t count, size_t *first);
// False if no run starts there.
bool pages_give(struct pages *pages, size_t first);

// SPDX-License-Identifier: Apache-2.0
// Buffers that Linux has registered: scattered pages of its RAM, which it names by a cookie.
#pragma once

#include <secure/memory.h>
#include <secure/service.h>

#include "normal_ram.h"

#define SHARED_REGIONS 64
// One more, since a buffer need not start with a page.
#define SHARED_MAX_PAGES (SECURE_MAX_BUFFER_BYTES / SECURE_PAGE_BYTES + 1)

struct shared_region {
    const struct normal_ram *ram; // NULL while the slot is free
    uint64_t cookie;
    size_t first_offset, size;
    uint64_t pages[SHARED_MAX_PAGES];
};

struct shared_table {
    struct shared_region regions[SHARED_REGIONS];
};

// `list` is the address of a page that lists the pages, plus the buffer's offset in its first page.
secure_result shared_register(struct shared_table *table, const struct normal_ram *ram,
                              uint64_t cookie, uint64_t list, uint64_t size);
secure_result shared_unregister(struct shared_table *table, uint64_t cookie);

// Points `param` at part of a region. False if there is no such part.
bool shared_open_window(struct shared_table *table, uint64_t cookie, uint64_t start, uint64_t size,
                        struct secure_param *param);

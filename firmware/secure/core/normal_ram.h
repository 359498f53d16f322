// SPDX-License-Identifier: Apache-2.0
// The normal world's RAM. Every address from that world is a number until it has passed through
// here.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NORMAL_RAM_RANGES 2

struct address_range {
    uint64_t start, end;
};

struct normal_ram {
    struct address_range ranges[NORMAL_RAM_RANGES];
    uintptr_t mapped_at; // Where physical address 0 would be
};

static inline bool range_holds(struct address_range range, uint64_t address, uint64_t size)
{
    return address >= range.start && address < range.end && size <= range.end - address;
}

bool normal_ram_holds(const struct normal_ram *ram, uint64_t address, uint64_t size);

// Each copies nothing and returns false unless all of the range is normal RAM.
bool normal_ram_read(const struct normal_ram *ram, void *to, uint64_t address, size_t size);
bool normal_ram_write(const struct normal_ram *ram, uint64_t address, const void *from,
                      size_t size);

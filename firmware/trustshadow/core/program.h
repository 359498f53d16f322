// SPDX-License-Identifier: Apache-2.0
// What loading an arm64 ELF program takes, read from its first page.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PROGRAM_PAGE 4096u
#define MAX_SEGMENTS 8

struct segment {
    uint64_t address, offset, file_bytes, memory_bytes;
    uint8_t rights; // PROT_READ and its kin
};

struct program {
    bool is_movable;
    uint64_t entry, start, end; // It spans the whole pages from the one to the other
    uint64_t headers_address, header_count;
    char interpreter[128]; // Empty for a static one
    unsigned segment_count;
    struct segment segments[MAX_SEGMENTS]; // In order, and no two in one page
};

bool program_read(struct program *program, const uint8_t page[PROGRAM_PAGE], uint64_t file_bytes);

static inline uint64_t page_down(uint64_t address)
{
    return address & -(uint64_t)PROGRAM_PAGE;
}

static inline uint64_t page_up(uint64_t address)
{
    return page_down(address + PROGRAM_PAGE - 1);
}

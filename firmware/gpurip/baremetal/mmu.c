// SPDX-License-Identifier: Apache-2.0
// Devices lie in the first GiB, and RAM above it. Only the code can be run, and it cannot be
// written.
#include "machine.h"

#define ENTRIES 512
#define GIB (1ull << 30)
#define BLOCK_BYTES (2u << 20)
#define PAGE_BYTES 4096u
#define MAPPED_GIB 4

#define BLOCK 1ull
#define TABLE_OR_PAGE 3ull
#define CACHED (1ull << 2)
#define READ_ONLY (1ull << 7)
#define INNER_SHAREABLE (3ull << 8)
#define ACCESSED (1ull << 10)
#define NEVER_RUN (3ull << 53)
#define RAM (CACHED | INNER_SHAREABLE | ACCESSED)

static _Alignas(PAGE_BYTES) uint64_t gibs[ENTRIES], blocks[ENTRIES], pages[ENTRIES];

void mmu_start(void)
{
    uintptr_t program = (uintptr_t)program_start;

    gibs[0] = BLOCK | ACCESSED | NEVER_RUN;
    gibs[1] = (uintptr_t)blocks | TABLE_OR_PAGE;
    for (uint64_t i = 2; i < MAPPED_GIB; i++)
        gibs[i] = i * GIB | BLOCK | RAM | NEVER_RUN;
    for (uint64_t i = 0; i < ENTRIES; i++) {
        uintptr_t page = program + i * PAGE_BYTES;

        blocks[i] = (RAM_START + i * BLOCK_BYTES) | BLOCK | RAM | NEVER_RUN;
        pages[i] = page | TABLE_OR_PAGE | RAM | (page < (uintptr_t)code_end ? 0 : NEVER_RUN) |
                   (page < (uintptr_t)constants_end ? READ_ONLY : 0);
    }
    blocks[(program - RAM_START) / BLOCK_BYTES] = (uintptr_t)pages | TABLE_OR_PAGE;
    mmu_switch(gibs);
}

// SPDX-License-Identifier: Apache-2.0
// One address space, in which every address is the physical one. Mappings are only ever added, so
// no TLB needs to be told.
#include <secure/device.h>
#include <secure/log.h>
#include <secure/memory.h>

#include "board.h"
#include "cpu.h"
#include "kernel.h"

#define TABLES 48
#define ENTRIES 512
#define TOP_SHIFT 30
#define PAGE_SHIFT 12
#define LEVEL_BITS 9
#define CACHE_LINE_BYTES 64

#define VALID 1ull
#define TABLE_OR_PAGE 2ull
#define DEVICE (0ull << 2)
#define UNCACHED (1ull << 2)
#define CACHED (2ull << 2)
#define NON_SECURE (1ull << 5)
#define READ_ONLY (1ull << 7)
#define INNER_SHAREABLE (3ull << 8)
#define ACCESSED (1ull << 10)
#define PXN (1ull << 53)
#define UXN (1ull << 54)
#define ADDRESS_BITS 0xfffffffff000ull

static const uint64_t attributes[] = {
    [MAP_CODE] = CACHED | READ_ONLY, [MAP_CONSTANTS] = CACHED | READ_ONLY | PXN,
    [MAP_DATA] = CACHED | PXN,       [MAP_DMA] = UNCACHED | PXN,
    [MAP_DEVICE] = DEVICE | PXN,     [MAP_NORMAL_RAM] = CACHED | NON_SECURE | PXN,
};

_Alignas(SECURE_PAGE_BYTES) uint64_t mmu_tables[TABLES][ENTRIES];
static size_t last_table;

// Maps the largest block that starts at `address` and fits. Returns where it ends, or 0.
static uint64_t map_block(uint64_t address, uint64_t end, uint64_t bits)
{
    uint64_t *table = mmu_tables[0];

    for (unsigned shift = TOP_SHIFT;; shift -= LEVEL_BITS) {
        uint64_t size = 1ull << shift, *entry = &table[(address >> shift) % ENTRIES];

        if (!*entry && address % size == 0 && end - address >= size)
            *entry = address | bits | (shift == PAGE_SHIFT ? TABLE_OR_PAGE : 0);
        if (shift == PAGE_SHIFT || (*entry && !(*entry & TABLE_OR_PAGE)))
            return address - address % size + size;
        if (!*entry) {
            if (last_table == TABLES - 1)
                return 0;
            *entry = (uintptr_t)mmu_tables[++last_table] | TABLE_OR_PAGE | VALID;
        }
        table = (uint64_t *)(*entry & ADDRESS_BITS);
    }
}

bool mmu_map(uint64_t start, uint64_t end, enum mapping mapping)
{
    uint64_t bits = attributes[mapping] | VALID | ACCESSED | INNER_SHAREABLE | UXN;

    start -= start % SECURE_PAGE_BYTES;
    end += -end % SECURE_PAGE_BYTES;
    while (start < end)
        if (!(start = map_block(start, end, bits)))
            return false;
    __asm__ volatile("dsb ish; isb" ::: "memory");
    return true;
}

void mmu_must_map(uint64_t start, uint64_t end, enum mapping mapping)
{
    if (!mmu_map(start, end, mapping))
        secure_panic("no page table is left for %lx to %lx", start, end);
}

void mmu_start(void)
{
    mmu_must_map((uintptr_t)code_start, (uintptr_t)constants_start, MAP_CODE);
    mmu_must_map((uintptr_t)constants_start, (uintptr_t)data_start, MAP_CONSTANTS);
    mmu_must_map((uintptr_t)data_start, (uintptr_t)bss_end, MAP_DATA);
    for (struct stack *stack = stacks; stack < stacks + MAX_CORES; stack++)
        mmu_must_map((uintptr_t)stack->memory, (uintptr_t)(stack + 1), MAP_DATA);
    mmu_must_map(board.uart, board.uart + SECURE_PAGE_BYTES, MAP_DEVICE);
    // All was written past the cache so far, where lines of TF-A's loader could hide it.
    for (uintptr_t line = (uintptr_t)data_start; line < (uintptr_t)free_start;
         line += CACHE_LINE_BYTES)
        __asm__ volatile("dc ivac, %0" ::"r"(line) : "memory");
    cpu_enable_mmu();
}

volatile void *secure_map_device(uint64_t address, size_t size)
{
    for (size_t i = 0; size && i < BOARD_DEVICE_RANGES; i++)
        if (range_holds(board.devices[i], address, size))
            return mmu_map(address, address + size, MAP_DEVICE) ? (volatile void *)address : NULL;
    return NULL;
}

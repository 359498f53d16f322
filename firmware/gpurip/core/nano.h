// SPDX-License-Identifier: Apache-2.0
// The nano driver: the GPU's reset, its MMU and its memory, which no recording may touch.
#pragma once

#include "port.h"
#include "space.h"
#include "v3d.h"

// The page table, a page of zeros, and the page that takes faulting accesses.
#define NANO_OWN_BYTES (V3D_PAGES * sizeof(uint32_t) + 2 * V3D_PAGE_BYTES)

struct nano {
    uint32_t *table;
    uint8_t *pool;
    uint32_t table_frame;
    bool has_stale_tlb;
};

// Takes the GPU and a pool of this size, and starts it with nothing mapped. NULL, or why not.
const char *nano_acquire(struct nano *nano, size_t pool_bytes);
// Resets the GPU in whatever it is doing, and gives it and the memory up.
void nano_release(struct nano *nano);

// Resets the GPU and brings it up as Linux's probe does, with the page table as it is.
void nano_restart(struct nano *nano);
// The same with a new, empty page table.
void nano_rebuild(struct nano *nano);

// The pool's pages must hold what the GPU may see. Neither takes effect before nano_flush_tlb.
void nano_map(struct nano *nano, const struct mapping *mapping);
void nano_unmap(struct nano *nano, const struct mapping *mapping);
// Whether its entries are still as nano_map wrote them.
bool nano_is_intact(const struct nano *nano, const struct mapping *mapping);

// These three are false if the GPU does not answer within 0.1 s.
bool nano_await_clear(enum port_bank bank, uint32_t offset, uint32_t bits);
bool nano_flush_tlb(struct nano *nano);
bool nano_clean_caches(void);

// The hub's interrupts for MMU faults since the last reset.
uint32_t nano_mmu_faults(void);
// It changes for as long as a job gets on.
uint32_t nano_progress(void);

static inline uint8_t *nano_memory_of(const struct nano *nano, const struct mapping *mapping)
{
    return nano->pool + ((size_t)mapping->pool_page << V3D_PAGE_SHIFT);
}

static inline size_t nano_own_bytes(const struct mapping *mapping)
{
    return (size_t)mapping->own_pages << V3D_PAGE_SHIFT;
}

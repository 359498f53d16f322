// SPDX-License-Identifier: Apache-2.0
#include <secure/log.h>
#include <secure/memory.h>
#include <string.h>

#include "board.h"
#include "heap.h"
#include "kernel.h"
#include "pages.h"

#define MIB (1u << 20)
#define DMA_SHARE 4

static struct heap heap;
static struct pages dma_pages;
static uintptr_t dma_start;

void memory_start(uintptr_t start, uintptr_t end)
{
    if (end < start + DMA_SHARE * MIB)
        secure_panic("the payload leaves less than %u MiB of secure RAM", DMA_SHARE);
    dma_start = end - (end - start) / DMA_SHARE / MIB * MIB;
    mmu_must_map(start, dma_start, MAP_DATA);
    mmu_must_map(dma_start, end, MAP_DMA);
    heap_init(&heap, (void *)start, dma_start - start);
    dma_pages.count = (end - dma_start) / SECURE_PAGE_BYTES;
    dma_pages.runs = secure_alloc(dma_pages.count * sizeof(*dma_pages.runs));
    secure_log("%lu KiB of heap, %lu KiB for DMA", (dma_start - start) >> 10,
               (end - dma_start) >> 10);
}

void *secure_alloc(size_t size)
{
    void *memory = heap_take(&heap, size);

    return memory ? memset(memory, 0, size) : NULL;
}

void secure_free(void *memory)
{
    if (memory && !heap_give(&heap, memory))
        secure_panic("freeing %p, which is not in use", memory);
}

bool secure_dma_alloc(struct secure_dma *dma, size_t size)
{
    size_t first;
    uintptr_t address;

    *dma = (struct secure_dma){0};
    if (!size || !pages_take(&dma_pages, (size - 1) / SECURE_PAGE_BYTES + 1, &first))
        return false;
    address = dma_start + first * SECURE_PAGE_BYTES;
    *dma = (struct secure_dma){(void *)address, address + board.dma_bus_offset, size};
    return true;
}

void secure_dma_free(struct secure_dma *dma)
{
    uintptr_t offset = (uintptr_t)dma->memory - dma_start;

    if (dma->memory &&
        (offset % SECURE_PAGE_BYTES || !pages_give(&dma_pages, offset / SECURE_PAGE_BYTES)))
        secure_panic("freeing DMA memory at %p, which is not in use", dma->memory);
    *dma = (struct secure_dma){0};
}

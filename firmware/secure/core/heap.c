// SPDX-License-Identifier: Apache-2.0
#include "heap.h"

struct heap_block {
    size_t size;             // With this header
    struct heap_block *next; // The next free block, or in a block in use its seal
};

#define GRAIN sizeof(struct heap_block)

static struct heap_block *seal_of(const struct heap_block *block)
{
    return (struct heap_block *)~((uintptr_t)block ^ block->size);
}

static struct heap_block *after(struct heap_block *block)
{
    return block + block->size / GRAIN;
}

void heap_init(struct heap *heap, void *memory, size_t size)
{
    *heap = (struct heap){(uintptr_t)memory, (uintptr_t)memory + size, memory};
    *heap->first_free = (struct heap_block){.size = size};
}

void *heap_take(struct heap *heap, size_t size)
{
    struct heap_block **link = &heap->first_free, *block;

    if (size > heap->end - heap->start)
        return NULL;
    size = size ? GRAIN + (size + GRAIN - 1) / GRAIN * GRAIN : 2 * GRAIN;
    while (*link && (*link)->size < size)
        link = &(*link)->next;
    block = *link;
    if (!block)
        return NULL;
    if (block->size == size) {
        *link = block->next;
    } else {
        *link = block + size / GRAIN;
        **link = (struct heap_block){block->size - size, block->next};
    }
    block->size = size;
    block->next = seal_of(block);
    return block + 1;
}

static void merge_with_next(struct heap_block *block)
{
    if (after(block) == block->next) {
        block->size += block->next->size;
        block->next = block->next->next;
    }
}

bool heap_give(struct heap *heap, void *memory)
{
    struct heap_block **link = &heap->first_free, *before = NULL, *block;
    uintptr_t address = (uintptr_t)memory;

    if (address <= heap->start || address >= heap->end || address % GRAIN)
        return false;
    block = (struct heap_block *)memory - 1;
    if (block->next != seal_of(block))
        return false;
    for (; *link && *link < block; link = &before->next)
        before = *link;
    block->next = *link;
    *link = block;
    merge_with_next(block);
    if (before)
        merge_with_next(before);
    return true;
}

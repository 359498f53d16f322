// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "pages.h"

#define SLOTS 60
#define PAGES 200
#define STEPS 50000

static void blocks_never_overlap_and_all_merge_again(void)
{
    static _Alignas(16) uint8_t memory[1 << 15];
    uint8_t *blocks[SLOTS] = {0};
    size_t sizes[SLOTS], refusals = 0;
    struct heap heap;

    heap_init(&heap, memory, sizeof(memory));
    assert(!heap_take(&heap, SIZE_MAX) && !heap_take(&heap, sizeof(memory)));
    for (int step = 0; step < STEPS + SLOTS; step++) {
        int slot = step < STEPS ? rand() % SLOTS : step - STEPS;

        if (blocks[slot]) {
            for (size_t i = 0; i < sizes[slot]; i++)
                assert(blocks[slot][i] == slot);
            assert(!heap_give(&heap, blocks[slot] + 1) && !heap_give(&heap, blocks[slot] + 16));
            assert(heap_give(&heap, blocks[slot]) && !heap_give(&heap, blocks[slot]));
            blocks[slot] = NULL;
        } else if (step < STEPS) {
            sizes[slot] = (size_t)(rand() % 3 ? rand() % 2500 : rand() % 20);
            blocks[slot] = heap_take(&heap, sizes[slot]);
            assert((uintptr_t)blocks[slot] % 16 == 0);
            if (blocks[slot])
                memset(blocks[slot], slot, sizes[slot]);
            refusals += !blocks[slot];
        }
    }
    assert(refusals > 0 && refusals < STEPS / 10);
    assert(!heap_give(&heap, memory) && !heap_give(&heap, &heap));
    assert(heap_take(&heap, sizeof(memory) - 16) && !heap_take(&heap, 0));
}

static void a_run_is_the_first_that_is_free(void)
{
    char taken[PAGES] = {0}, free_run[PAGES] = {0};
    size_t firsts[SLOTS], counts[SLOTS] = {0}, first;
    struct pages pages = {PAGES, (uint32_t[PAGES]){0}};

    assert(!pages_take(&pages, 0, &first) && !pages_take(&pages, PAGES + 1, &first));
    assert(!pages_give(&pages, PAGES));
    for (int step = 0; step < STEPS; step++) {
        size_t slot = (size_t)rand() % SLOTS, count = 1 + (size_t)rand() % 15;
        char *expected = memmem(taken, PAGES, free_run, count);

        if (counts[slot]) {
            assert(pages_give(&pages, firsts[slot]) && !pages_give(&pages, firsts[slot]));
            memset(taken + firsts[slot], 0, counts[slot]);
            counts[slot] = 0;
        } else if (pages_take(&pages, count, &firsts[slot])) {
            assert(taken + firsts[slot] == expected);
            memset(expected, 1, counts[slot] = count);
        } else {
            assert(!expected);
        }
    }
}

int main(void)
{
    srand(1);
    blocks_never_overlap_and_all_merge_again();
    a_run_is_the_first_that_is_free();
}

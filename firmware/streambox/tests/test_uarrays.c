// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "uarrays.h"

#define PAGE UARRAY_PAGE_BYTES
#define PAGES 64
#define PAIRS_IN_A_PAGE (PAGE / 8)

static struct uarrays all;
static _Alignas(PAGE) uint8_t memory[PAGES * PAGE];

static struct uarray *make(uint32_t pairs, enum sbt_hint hint, const struct uarray *after)
{
    const struct placement placement = {hint, after ? after->reference : 0, &all};
    struct uarray *array = uarray_open(&all, SBT_PAIRS, pairs, &placement);

    if (array) {
        array->count = pairs;
        uarray_produce(&all, array);
        memset(uarray_rows(&all, array), array->id, pairs * 8);
    }
    return array;
}

static void a_chain_shares_a_group_which_is_reclaimed_from_its_start(void)
{
    uarrays_init(&all, memory, sizeof(memory));

    struct uarray *first = make(PAIRS_IN_A_PAGE, SBT_AFTER, NULL);
    struct uarray *apart = make(1, SBT_IN_PARALLEL, first);
    struct uarray *second = make(PAIRS_IN_A_PAGE, SBT_AFTER, first);
    struct uarray *third = make(8, SBT_AFTER, second), *fourth = make(8, SBT_AFTER, third);

    assert(second->offset == first->offset + PAGE && fourth->offset == third->offset + 64);
    assert(apart->leads_group && uarrays_used_bytes(&all) == 4 * PAGE);
    uarray_retire(&all, second);
    assert(uarrays_used_bytes(&all) == 4 * PAGE);
    uarray_retire(&all, first);
    assert(uarrays_used_bytes(&all) == 2 * PAGE && third->leads_group);
    assert(make(8, SBT_AFTER, third)->leads_group); // since the fourth is there
}

static void a_reference_dies_with_its_uarray(void)
{
    uarrays_init(&all, memory, sizeof(memory));

    struct uarray *array = make(1, SBT_IN_PARALLEL, NULL);
    uint64_t reference = array->reference;

    assert(uarray_find(&all, reference) == array && !uarray_find(&all, 0));
    for (int bit = 0; bit < 64; bit++)
        assert(!uarray_find(&all, reference ^ 1ull << bit));
    uarray_retire(&all, array);
    assert(!uarray_find(&all, reference));
    assert(make(1, SBT_IN_PARALLEL, NULL) == array && !uarray_find(&all, reference));
}

static void what_another_call_holds_stays_where_it_is(void)
{
    uarrays_init(&all, memory, sizeof(memory));

    struct uarray *top = make(PAGES / 2 * PAIRS_IN_A_PAGE, SBT_IN_PARALLEL, NULL);
    struct uarray *middle = make(1, SBT_IN_PARALLEL, NULL);
    size_t offset = middle->offset;

    uarray_retire(&all, top);
    middle->holder = memory;
    assert(!make((PAGES - 1) * PAIRS_IN_A_PAGE, SBT_IN_PARALLEL, NULL) && middle->offset == offset);
    middle->holder = NULL;
    assert(make((PAGES - 1) * PAIRS_IN_A_PAGE, SBT_IN_PARALLEL, NULL));
}

static void whatever_fits_is_placed_and_nothing_is_overwritten(void)
{
    struct uarray *live[24] = {0};
    size_t live_bytes = 0, refusals = 0;

    uarrays_init(&all, memory, sizeof(memory));
    for (int step = 0; step < 10000; step++) {
        struct uarray **slot = &live[rand() % 24];
        uint32_t pairs = rand() % 2 ? rand() % 20 : rand() % (20 * PAIRS_IN_A_PAGE);

        if (*slot) {
            const uint8_t *bytes = uarray_rows(&all, *slot);
            size_t size = (*slot)->count * 8;

            assert(!size ||
                   (*bytes == (uint8_t)(*slot)->id && !memcmp(bytes, bytes + 1, size - 1)));
            live_bytes -= (*slot)->bytes;
            uarray_retire(&all, *slot);
            *slot = NULL;
        } else if ((*slot = make(pairs, rand() % 2, live[rand() % 24]))) {
            live_bytes += (*slot)->bytes;
        } else {
            assert(live_bytes + pairs * 8 + 2 * PAGE > sizeof(memory));
            refusals++;
        }
        assert(live_bytes <= uarrays_used_bytes(&all) && all.peak_bytes <= sizeof(memory));
    }
    assert(refusals > 100);
}

int main(void)
{
    srand(1);
    a_chain_shares_a_group_which_is_reclaimed_from_its_start();
    a_reference_dies_with_its_uarray();
    what_another_call_holds_stays_where_it_is();
    whatever_fits_is_placed_and_nothing_is_overwritten();
}

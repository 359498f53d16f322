// SPDX-License-Identifier: Apache-2.0
// Seeded changes to the record of mappings, beside an array with an entry for each page.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "regions.h"

#define PAGES 3000
#define PAGE 4096ull

static struct regions regions;
static struct region pages[PAGES]; // With an end of 0 where there is none

static void check(void)
{
    assert(regions.count <= MAX_REGIONS);
    for (uint32_t i = 0; i < regions.count; i++)
        assert(regions.each[i].start < regions.each[i].end &&
               (!i || regions.each[i - 1].end <= regions.each[i].start));
    for (unsigned page = 0; page < PAGES; page++) {
        const struct region *found = regions_find(&regions, page * PAGE + 5),
                            *wanted = &pages[page];

        assert(!found == !wanted->end);
        assert(!found ||
               (found->rights == wanted->rights && found->backing == wanted->backing &&
                (found->backing == BACKING_ZEROS || found->file_start == wanted->file_start)));
    }
}

static bool change(void)
{
    unsigned first = random() % (PAGES - 9), past = first + 1 + random() % 8, kind = random() % 5;
    struct region region = {first * PAGE, past * PAGE, random() % 4, random() % 4, 0, random()};
    const struct region *around = regions_find(&regions, region.start);
    bool is_covered = true, is_touched = false, is_full = !regions_have_room(&regions);

    for (unsigned page = first; page < past; page++) {
        is_covered &= pages[page].end != 0;
        is_touched |= pages[page].end != 0;
    }
    assert(regions_cover(&regions, region.start, region.end) == is_covered);
    assert((regions_first_within(&regions, region.start, region.end) != NULL) == is_touched);
    // As munmap has it: when it is full, anything may go but the middle of one.
    if (is_full && (kind || !around || region.end < around->end))
        return true;
    if (is_full)
        past = (region.end = around->end) / PAGE;
    if (kind == 0)
        regions_remove(&regions, region.start, region.end);
    else if (kind == 1)
        regions_set_rights(&regions, region.start, region.end, region.rights);
    else
        regions_add(&regions, region);
    for (unsigned page = first; page < past; page++) {
        if (kind == 1)
            pages[page].rights = region.rights;
        else
            pages[page] = kind ? region : (struct region){0};
    }
    return is_full;
}

int main(void)
{
    unsigned while_full = 0;

    srandom(1);
    for (int i = 0; i < 3000; i++) {
        while_full += change();
        check();
    }
    assert(while_full > 100);
    puts("regions: ok");
}

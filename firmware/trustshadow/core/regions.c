// SPDX-License-Identifier: Apache-2.0
#include "regions.h"

#include <string.h>

// The number of the first that ends past `address`.
static uint32_t position(const struct regions *regions, uint64_t address)
{
    uint32_t low = 0, high = regions->count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (regions->each[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct region *regions_first_within(const struct regions *regions, uint64_t start,
                                          uint64_t end)
{
    uint32_t at = position(regions, start);

    return at < regions->count && regions->each[at].start < end ? &regions->each[at] : NULL;
}

const struct region *regions_find(const struct regions *regions, uint64_t address)
{
    return regions_first_within(regions, address, address + 1);
}

bool regions_cover(const struct regions *regions, uint64_t start, uint64_t end)
{
    for (const struct region *region; start < end; start = region->end)
        if (!(region = regions_find(regions, start)))
            return false;
    return true;
}

bool regions_have_room(const struct regions *regions)
{
    return regions->count + 2 <= MAX_REGIONS;
}

static void shift(struct regions *regions, uint32_t from, uint32_t to)
{
    uint32_t moved = regions->count - from;

    if (to > from) {
        for (uint32_t i = moved; i--;)
            regions->each[to + i] = regions->each[from + i];
    } else {
        memmove(&regions->each[to], &regions->each[from], moved * sizeof(*regions->each));
    }
    regions->count = to + moved;
}

// Sees that none lies across `address`, and returns the number of the first above it.
static uint32_t split(struct regions *regions, uint64_t address)
{
    uint32_t at = position(regions, address);

    if (at == regions->count || regions->each[at].start >= address)
        return at;
    shift(regions, at, at + 1);
    regions->each[at].end = regions->each[at + 1].start = address;
    return at + 1;
}

// A heap grows in small steps, which must not use up the table.
static void join_to_previous(struct regions *regions, uint32_t at)
{
    struct region *low, *high;

    if (!at || at >= regions->count)
        return;
    high = &regions->each[at];
    low = high - 1;
    if (low->end == high->start && low->rights == high->rights && low->backing == BACKING_ZEROS &&
        high->backing == BACKING_ZEROS) {
        low->end = high->end;
        shift(regions, at + 1, at);
    }
}

void regions_remove(struct regions *regions, uint64_t start, uint64_t end)
{
    uint32_t first = split(regions, start);

    shift(regions, split(regions, end), first);
}

void regions_add(struct regions *regions, struct region region)
{
    uint32_t at;

    regions_remove(regions, region.start, region.end);
    at = position(regions, region.start);
    shift(regions, at, at + 1);
    regions->each[at] = region;
    join_to_previous(regions, at + 1);
    join_to_previous(regions, at);
}

void regions_set_rights(struct regions *regions, uint64_t start, uint64_t end, uint8_t rights)
{
    uint32_t first = split(regions, start), past = split(regions, end);

    for (uint32_t at = first; at < past; at++)
        regions->each[at].rights = rights;
    for (uint32_t at = past + 1; at-- > first;)
        join_to_previous(regions, at);
}

// SPDX-License-Identifier: Apache-2.0
#include "space.h"

#include <string.h>

#include "v3d.h"

static uint64_t bytes_of(uint32_t pages)
{
    return (uint64_t)pages << V3D_PAGE_SHIFT;
}

static bool is_free(const struct space *space, uint32_t page, uint32_t pages)
{
    for (const struct mapping *each = space->mappings; each < space->mappings + space->count;
         each++)
        if (page < each->page + each->pages && each->page < page + pages)
            return false;
    return true;
}

struct mapping *space_map(struct space *space, uint64_t address, uint64_t size, bool is_writeable)
{
    uint64_t page = address >> V3D_PAGE_SHIFT, pages = size >> V3D_PAGE_SHIFT;
    struct mapping *place = space->mappings, *end = place + space->count;
    uint32_t pool_page = 0;

    if ((address | size) % V3D_PAGE_BYTES || !page || !pages || page + pages > V3D_PAGES ||
        space->count == SPACE_MAPPINGS_MAX || !is_free(space, page, pages))
        return NULL;
    for (; place < end && place->pool_page - pool_page < pages; place++)
        pool_page = place->pool_page + place->pages;
    memmove(place + 1, place, (end - place) * sizeof(*place));
    *place = (struct mapping){
        .page = page, .pages = pages, .pool_page = pool_page, .is_writeable = is_writeable};
    space->count++;
    return place;
}

bool space_unmap(struct space *space, uint64_t address, struct mapping *removed)
{
    for (struct mapping *each = space->mappings, *end = each + space->count; each < end; each++) {
        if (bytes_of(each->page) == address) {
            *removed = *each;
            memmove(each, each + 1, (end - each - 1) * sizeof(*each));
            space->count--;
            return true;
        }
    }
    return false;
}

const struct mapping *space_find(const struct space *space, uint64_t address, uint64_t size)
{
    for (const struct mapping *each = space->mappings; each < space->mappings + space->count;
         each++) {
        uint64_t offset = address - bytes_of(each->page);

        if (offset < bytes_of(each->pages) && size <= bytes_of(each->pages) - offset)
            return each;
    }
    return NULL;
}

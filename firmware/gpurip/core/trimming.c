// SPDX-License-Identifier: Apache-2.0
#include "trimming.h"

#include "v3d.h"

// A tensor may happen to end in zeros.
#define SPARE_PAGES 16
#define SPARE_SHARE 4

void trimming_note_transfer(struct trimming *trimming, const struct mapping *mapping, size_t end)
{
    uint32_t pages = (end + V3D_PAGE_BYTES - 1) >> V3D_PAGE_SHIFT;

    if (pages > trimming->used_pages[mapping->index])
        trimming->used_pages[mapping->index] = pages;
}

static bool is_blank(const uint64_t *page)
{
    uint64_t bits = 0;

    for (size_t i = 0; i < V3D_PAGE_BYTES / sizeof(*page); i += 4)
        bits |= page[i] | page[i + 1] | page[i + 2] | page[i + 3];
    return !bits;
}

void trimming_note_contents(struct trimming *trimming, const struct mapping *mapping,
                            const void *memory)
{
    uint32_t *used = &trimming->used_pages[mapping->index], pages = mapping->pages;

    if (trimming->stage != TRIMMING_LEARNS)
        return;
    while (pages > *used &&
           is_blank((const uint64_t *)memory + (pages - 1) * (V3D_PAGE_BYTES / sizeof(uint64_t))))
        pages--;
    *used = pages;
}

uint32_t trimming_own_pages(const struct trimming *trimming, const struct mapping *mapping)
{
    uint32_t used = trimming->used_pages[mapping->index];
    uint32_t pages = used + used / SPARE_SHARE + SPARE_PAGES;

    return trimming->stage == TRIMMING_IS_ON && pages < mapping->pages ? pages : mapping->pages;
}

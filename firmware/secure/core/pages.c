// SPDX-License-Identifier: Apache-2.0
#include "pages.h"

bool pages_take(struct pages *pages, size_t count, size_t *first)
{
    size_t start = 0;

    for (size_t page = 0; page < pages->count;) {
        if (pages->runs[page]) {
            page += pages->runs[page];
            start = page;
        } else if (++page - start == count) {
            pages->runs[start] = (uint32_t)count;
            *first = start;
            return true;
        }
    }
    return false;
}

bool pages_give(struct pages *pages, size_t first)
{
    if (first >= pages->count || !pages->runs[first])
        return false;
    pages->runs[first] = 0;
    return true;
}

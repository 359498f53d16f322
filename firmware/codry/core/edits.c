// SPDX-License-Identifier: Apache-2.0
#include "edits.h"

#include <string.h>

static size_t bytes_of(const struct edit *edit)
{
    return sizeof(*edit) + (edit->kind == EDIT_WRITE ? (size_t)edit->size : 0);
}

bool edit_append(uint8_t edits[MOST_EDITS_BYTES], size_t *size, const struct edit *edit,
                 const void *bytes)
{
    if (bytes_of(edit) > MOST_EDITS_BYTES - *size)
        return false;
    memcpy(edits + *size, edit, sizeof(*edit));
    if (edit->kind == EDIT_WRITE)
        memcpy(edits + *size + sizeof(*edit), bytes, edit->size);
    *size += bytes_of(edit);
    return true;
}

const uint8_t *edit_next(const uint8_t **edits, size_t *size, struct edit *edit)
{
    const uint8_t *start = *edits;

    if (*size < sizeof(*edit))
        return NULL;
    memcpy(edit, start, sizeof(*edit));
    if (edit->kind > EDIT_WRITE || bytes_of(edit) > *size)
        return NULL;
    *edits += bytes_of(edit);
    *size -= bytes_of(edit);
    return start + sizeof(*edit);
}

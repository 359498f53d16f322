// SPDX-License-Identifier: Apache-2.0
// The data plane's memory: uArrays, which lie in uGroups and are known outside by opaque
// references.
//
// A uGroup is a run of uArrays that starts on a page of its own, grows at its end and is reclaimed
// from its start. Call all of this under sbt_lock, but for uarray_rows.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/calls.h>

#define UARRAY_SLOTS 2048 // a power of two
#define UARRAY_PAGE_BYTES 4096

enum uarray_state { UARRAY_UNUSED, UARRAY_OPEN, UARRAY_PRODUCED, UARRAY_RETIRED };

struct uarray {
    struct uarray *next; // by address
    const void *holder;  // the call that is writing or reading it
    uint64_t reference;
    uint64_t after; // the one before it on its consumed-after chain
    size_t offset;
    size_t bytes;
    uint32_t count; // of rows
    uint32_t sent;  // of those, how many have left by egress
    uint32_t id;    // in the audit log
    uint32_t window;
    uint32_t watermark; // its stream's, when its events came in
    uint8_t state;
    uint8_t type;
    bool is_sorted;
    bool leads_group;
};

struct uarrays {
    uint8_t *memory;
    size_t size;
    size_t peak_bytes;
    uint32_t last_id;
    struct uarray *first;
    uint64_t random[64];
    size_t random_left;
    struct uarray slots[UARRAY_SLOTS];
};

struct placement {
    enum sbt_hint hint;
    uint64_t after;
    const void *holder;
};

extern const uint8_t uarray_row_bytes[SBT_TYPES];

// `memory` is aligned to a page.
void uarrays_init(struct uarrays *all, void *memory, size_t size);

// In whole pages.
size_t uarrays_used_bytes(const struct uarrays *all);

// An open uArray with room for `rows`, or NULL. This may move any uArray that is not held by
// another call, so ask for addresses afterwards.
struct uarray *uarray_open(struct uarrays *all, enum sbt_type type, uint64_t rows,
                           const struct placement *placement);

// Gives back the room beyond its `count`, and gives it an id and a reference.
void uarray_produce(struct uarrays *all, struct uarray *array);

void uarray_retire(struct uarrays *all, struct uarray *array);

// NULL unless the reference is that of a produced uArray.
struct uarray *uarray_find(struct uarrays *all, uint64_t reference);

static inline void *uarray_rows(const struct uarrays *all, const struct uarray *array)
{
    return all->memory + array->offset;
}

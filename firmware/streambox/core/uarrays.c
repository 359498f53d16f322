// SPDX-License-Identifier: Apache-2.0
#include "uarrays.h"

#include <string.h>

#include "platform.h"

#define LINE_BYTES 64
#define SLOT_MASK ((uint64_t)UARRAY_SLOTS - 1)

const uint8_t uarray_row_bytes[SBT_TYPES] = {
    [SBT_EVENTS] = 12,
    [SBT_WIDE_EVENTS] = 16,
    [SBT_PAIRS] = sizeof(int64_t),
    [SBT_TOTALS] = sizeof(struct sbt_total),
    [SBT_MATCHES] = sizeof(struct sbt_match),
};

static size_t down(size_t offset, size_t unit)
{
    return offset & ~(unit - 1);
}

static size_t up(size_t offset, size_t unit)
{
    return down(offset + unit - 1, unit);
}

static size_t end_of(const struct uarray *array)
{
    return array->offset + array->bytes;
}

// Even one with no rows takes a line, so that no two have one address.
static size_t bytes_for(enum sbt_type type, uint64_t rows)
{
    return up(rows ? rows * uarray_row_bytes[type] : 1, LINE_BYTES);
}

// Where the free pages before `next` end.
static size_t limit_before(const struct uarrays *all, const struct uarray *next)
{
    return next ? down(next->offset, UARRAY_PAGE_BYTES) : all->size;
}

void uarrays_init(struct uarrays *all, void *memory, size_t size)
{
    memset(all, 0, sizeof(*all));
    all->memory = memory;
    all->size = down(size, UARRAY_PAGE_BYTES);
}

size_t uarrays_used_bytes(const struct uarrays *all)
{
    size_t used = 0, counted_to = 0;

    for (const struct uarray *each = all->first; each; each = each->next) {
        size_t start = down(each->offset, UARRAY_PAGE_BYTES);
        size_t end = up(end_of(each), UARRAY_PAGE_BYTES);

        used += end - (start > counted_to ? start : counted_to);
        counted_to = end;
    }
    return used;
}

struct uarray *uarray_find(struct uarrays *all, uint64_t reference)
{
    struct uarray *array = &all->slots[reference & SLOT_MASK];

    return array->state == UARRAY_PRODUCED && array->reference == reference ? array : NULL;
}

// Behind the nearest uArray up its chain that ends a group and has room after it.
static bool join_chain(struct uarrays *all, struct uarray *array)
{
    for (struct uarray *last = uarray_find(all, array->after); last;
         last = uarray_find(all, last->after)) {
        if (end_of(last) + array->bytes <= limit_before(all, last->next) &&
            (!last->next || last->next->leads_group)) {
            array->offset = end_of(last);
            array->next = last->next;
            last->next = array;
            return true;
        }
    }
    return false;
}

// Chains start from the bottom of memory and all else from its top, so that chains can grow.
static bool start_group(struct uarrays *all, struct uarray *array, bool is_chain)
{
    size_t pages_bytes = up(array->bytes, UARRAY_PAGE_BYTES), start = 0;
    struct uarray **chosen = NULL;

    for (struct uarray **link = &all->first;; link = &(*link)->next) {
        size_t limit = limit_before(all, *link);

        if (start + pages_bytes <= limit) {
            chosen = link;
            array->offset = is_chain ? start : limit - pages_bytes;
        }
        if (!*link || (chosen && is_chain))
            break;
        start = up(end_of(*link), UARRAY_PAGE_BYTES);
    }
    if (!chosen)
        return false;
    array->leads_group = true;
    array->next = *chosen;
    *chosen = array;
    return true;
}

static void unlink_at(struct uarray **link)
{
    struct uarray *gone = *link;

    *link = gone->next;
    if (gone->next && gone->leads_group)
        gone->next->leads_group = true;
    gone->state = UARRAY_UNUSED;
}

// OP-TEE's memmove goes byte by byte.
static void move_down(struct uarrays *all, struct uarray *array, size_t offset)
{
    typedef uint64_t __attribute__((may_alias)) word;
    const word *from = uarray_rows(all, array);
    word *to = (word *)(all->memory + offset);

    for (size_t n = 0, count = array->bytes / sizeof(word); n < count; n++)
        to[n] = from[n];
    array->offset = offset;
}

// With no paging, this is the only cure for holes. It also frees what is retired within a group.
static void compact(struct uarrays *all, const void *holder)
{
    size_t end = 0;

    for (struct uarray **link = &all->first; *link;) {
        struct uarray *each = *link;

        if (each->state == UARRAY_RETIRED) {
            unlink_at(link);
            continue;
        }
        if (each->offset > end && (!each->holder || each->holder == holder))
            move_down(all, each, end);
        each->leads_group |= each->offset > end;
        end = end_of(each);
        link = &each->next;
    }
}

static struct uarray *unused_slot(struct uarrays *all)
{
    for (struct uarray *slot = all->slots; slot < all->slots + UARRAY_SLOTS; slot++)
        if (slot->state == UARRAY_UNUSED)
            return slot;
    return NULL;
}

static struct uarray *place(struct uarrays *all, const struct uarray *wanted, bool is_chain)
{
    struct uarray *array = unused_slot(all);

    if (!array)
        return NULL;
    *array = *wanted;
    if (!join_chain(all, array) && !start_group(all, array, is_chain))
        return NULL;
    array->state = UARRAY_OPEN;
    return array;
}

struct uarray *uarray_open(struct uarrays *all, enum sbt_type type, uint64_t rows,
                           const struct placement *placement)
{
    if (rows > all->size / uarray_row_bytes[type])
        return NULL;

    bool is_chain = placement->hint == SBT_AFTER;
    const struct uarray wanted = {
        .holder = placement->holder,
        .after = is_chain && uarray_find(all, placement->after) ? placement->after : 0,
        .bytes = bytes_for(type, rows),
        .type = type,
    };
    struct uarray *array = place(all, &wanted, is_chain);

    if (!array) {
        compact(all, placement->holder);
        array = place(all, &wanted, is_chain);
    }

    size_t used = uarrays_used_bytes(all);

    if (used > all->peak_bytes)
        all->peak_bytes = used;
    return array;
}

void uarray_produce(struct uarrays *all, struct uarray *array)
{
    if (!all->random_left) {
        sbt_random(all->random, sizeof(all->random));
        all->random_left = sizeof(all->random) / sizeof(all->random[0]);
    }
    // The top bit keeps it from being 0, which stands for none.
    array->reference =
        1ull << 63 | (all->random[--all->random_left] & ~SLOT_MASK) | (array - all->slots);
    array->id = ++all->last_id;
    array->bytes = bytes_for(array->type, array->count);
    array->state = UARRAY_PRODUCED;
    array->holder = NULL;
}

void uarray_retire(struct uarrays *all, struct uarray *array)
{
    // One that was never produced ends its group, and need not wait for those before it.
    const struct uarray *unfinished = array->state == UARRAY_OPEN ? array : NULL;

    array->state = UARRAY_RETIRED;
    for (struct uarray **link = &all->first; *link;) {
        if ((*link)->state == UARRAY_RETIRED && ((*link)->leads_group || *link == unfinished))
            unlink_at(link);
        else
            link = &(*link)->next;
    }
}

// SPDX-License-Identifier: Apache-2.0
#include "table.h"

#include <string.h>

#include "card.h"
#include "world.h"

_Static_assert(sizeof(struct files) <= LEAF_ENTRIES * sizeof(struct entry), "Too many files");

struct entry table_entry(const struct table *table, uint32_t block)
{
    const struct leaf *leaf = table->leaves[1 + block / LEAF_ENTRIES];

    return leaf ? leaf->entries[block % LEAF_ENTRIES] : (struct entry){0};
}

const struct files *table_files(const struct table *table)
{
    static const struct files none;

    return table->leaves[FILES_LEAF] ? &table->leaves[FILES_LEAF]->files : &none;
}

static uint32_t place_of_metadata(struct entry entry)
{
    return entry.generation ? 0 : entry.place;
}

void leaf_share_blocks(const struct leaf *leaf)
{
    for (uint32_t n = 0; n < LEAF_ENTRIES; n++)
        card_share(place_of_metadata(leaf->entries[n]));
}

static struct leaf *change_leaf(struct table *table, uint32_t number)
{
    struct leaf *old = table->leaves[number], *leaf = old;

    if (old && old->users == 1) {
        card_release(old->place);
    } else if (!(leaf = world_allocate(sizeof(*leaf)))) {
        return NULL;
    } else if (old) {
        *leaf = *old;
        old->users--;
        if (number != FILES_LEAF)
            leaf_share_blocks(leaf);
    }
    leaf->users = 1;
    leaf->place = 0;
    return table->leaves[number] = leaf;
}

static struct entry *change_entry(struct table *table, uint32_t block)
{
    struct leaf *leaf = change_leaf(table, 1 + block / LEAF_ENTRIES);

    return leaf ? &leaf->entries[block % LEAF_ENTRIES] : NULL;
}

static void replace(struct table *table, struct entry *old, struct entry entry)
{
    if (old->place != entry.place && old->generation)
        layout_release(&table->layout, old->place);
    else if (old->place != entry.place)
        card_release(old->place);
    table->placed += !!entry.place - !!old->place;
    *old = entry;
}

bool table_clear(struct table *table, uint32_t block)
{
    if (!table_entry(table, block).place)
        return true;

    struct entry *old = change_entry(table, block);

    if (old)
        replace(table, old, (struct entry){0});
    return old;
}

bool table_move(struct table *table, uint32_t from, uint32_t to)
{
    struct entry *source = change_entry(table, from), *target = change_entry(table, to);

    if (source && target && from != to) {
        replace(table, target, *source);
        *source = (struct entry){0};
        table->placed--;
    }
    return source && target;
}

static uint32_t place_to_write(struct table *table, struct entry old, bool is_data)
{
    if (!is_data)
        return card_may_overwrite(place_of_metadata(old)) ? old.place : card_take();
    return old.generation && layout_may_overwrite(&table->layout, old.place)
               ? old.place
               : layout_take(&table->layout);
}

uint32_t table_place(struct table *table, uint32_t block, struct entry entry)
{
    struct entry *old = change_entry(table, block);

    if (old && (entry.place = place_to_write(table, *old, entry.generation)))
        replace(table, old, entry);
    return entry.place;
}

struct files *table_change_files(struct table *table)
{
    struct leaf *leaf = change_leaf(table, FILES_LEAF);

    return leaf ? &leaf->files : NULL;
}

void table_share_leaves(const struct table *table)
{
    for (uint32_t number = 0; number < TABLE_LEAVES; number++)
        if (table->leaves[number])
            table->leaves[number]->users++;
}

void table_release(struct table *table)
{
    for (uint32_t number = 0; number < TABLE_LEAVES; number++) {
        struct leaf *leaf = table->leaves[number];

        if (!leaf || --leaf->users)
            continue;
        for (uint32_t n = 0; number != FILES_LEAF && n < LEAF_ENTRIES; n++)
            card_release(place_of_metadata(leaf->entries[n]));
        card_release(leaf->place);
        world_free(leaf);
    }
    *table = (struct table){0};
}

bool tables_are_alike(const struct table *one, const struct table *other)
{
    return !memcmp(one->leaves, other->leaves, sizeof(one->leaves));
}

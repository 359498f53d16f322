// SPDX-License-Identifier: Apache-2.0
// An image's block translation table and its list of files. Images share their leaves, and the
// metadata behind those, until one of them writes.
#pragma once

#include "layout.h"

#define LEAF_ENTRIES 507 // which leaves room in a block for a nonce and a tag
#define TABLE_LEAVES (1 + (ENIGMA_MOST_DISK_BLOCKS + LEAF_ENTRIES - 1) / LEAF_ENTRIES)
#define FILES_LEAF 0

// What a virtual block holds. With no generation it is metadata, and with no place zeros.
struct entry {
    uint64_t place : 24;
    uint64_t index : 18;      // of file data, within its file
    uint64_t generation : 22; // of that file
};

struct file {
    uint32_t generation; // 0 if there is no such file, and new at each creation
    uint32_t size;
    uint32_t is_synced;
    uint32_t synced_size;
};

struct files {
    struct file all[ENIGMA_MOST_FILES];
    uint32_t last_generation;
    uint32_t newest;
};

struct leaf {
    uint32_t users;
    uint32_t place; // 0 while it has changes that are not on the card
    union {
        struct entry entries[LEAF_ENTRIES];
        struct files files;
    };
};

struct table {
    struct leaf *leaves[TABLE_LEAVES]; // NULL for one that is all zeros
    uint32_t placed;                   // how many entries have a place
    struct layout layout;
};

struct entry table_entry(const struct table *table, uint32_t block);
const struct files *table_files(const struct table *table);

// These four fail if memory is full, or the card's room for metadata.

bool table_clear(struct table *table, uint32_t block);
// The entry must be file data. It stays where it is on the card.
bool table_move(struct table *table, uint32_t from, uint32_t to);
// Sets it with a place that may be written, and returns that or 0.
uint32_t table_place(struct table *table, uint32_t block, struct entry entry);
struct files *table_change_files(struct table *table);

// For one that has just been filled in, or copied.
void table_share_leaves(const struct table *table);
void leaf_share_blocks(const struct leaf *leaf);
void table_release(struct table *table);
bool tables_are_alike(const struct table *one, const struct table *other);

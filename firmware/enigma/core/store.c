// SPDX-License-Identifier: Apache-2.0
// The tables on the card. docs/formats/enigma-format.md describes them.
#include <sodium/crypto_aead_chacha20poly1305.h>
#include <string.h>

#include "card.h"
#include "volume.h"
#include "world.h"

#define VERSION 1
#define ROOT_BLOCKS 5
#define ROOT_SPACING (CARD_RESERVED_BLOCKS / 2)
#define NONCE_BYTES crypto_aead_chacha20poly1305_ietf_NPUBBYTES
#define SEAL_BYTES (NONCE_BYTES + crypto_aead_chacha20poly1305_ietf_ABYTES)
#define LEAF_BYTES (LEAF_ENTRIES * sizeof(struct entry))
#define ROOT_BYTES (ROOT_BLOCKS * ENIGMA_BLOCK_BYTES - SEAL_BYTES)

struct root {
    uint64_t commits;
    uint32_t version;
    uint32_t disk_blocks;
    uint32_t room_blocks;
    uint32_t k;
    uint32_t count;
    uint32_t actual;
    struct {
        uint32_t lineage;
        uint32_t leaves[TABLE_LEAVES];
    } images[ENIGMA_MOST_IMAGES];
};

static union {
    struct root root;
    uint8_t bytes[ROOT_BYTES];
} top;
static uint8_t sealed[ROOT_BLOCKS * ENIGMA_BLOCK_BYTES];

_Static_assert(sizeof(struct root) <= ROOT_BYTES && LEAF_BYTES + SEAL_BYTES <= ENIGMA_BLOCK_BYTES,
               "They must fit their blocks");

// The place is authenticated too.
static bool write_sealed(uint32_t place, const void *plain, size_t size)
{
    world_random(sealed, NONCE_BYTES);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed + NONCE_BYTES, NULL, plain, size,
                                              (const uint8_t *)&place, sizeof(place), NULL, sealed,
                                              volume.settings.key);
    return card_transfer_run(true, place, blocks_for(size), sealed);
}

static enum enigma_status read_sealed(uint32_t place, void *plain, size_t size)
{
    if (!card_transfer_run(false, place, blocks_for(size), sealed))
        return ENIGMA_CARD_FAILED;
    return crypto_aead_chacha20poly1305_ietf_decrypt(
               plain, NULL, NULL, sealed + NONCE_BYTES, size + SEAL_BYTES - NONCE_BYTES,
               (const uint8_t *)&place, sizeof(place), sealed, volume.settings.key)
               ? ENIGMA_NOT_FORMATTED
               : ENIGMA_OK;
}

static bool write_leaves(const struct table *table, uint32_t *places)
{
    for (uint32_t number = 0; number < TABLE_LEAVES; number++) {
        struct leaf *leaf = table->leaves[number];

        if (leaf && !leaf->place &&
            !((leaf->place = card_take()) && write_sealed(leaf->place, leaf->entries, LEAF_BYTES)))
            return false;
        places[number] = leaf ? leaf->place : 0;
    }
    return true;
}

static void note_commit(void)
{
    card_note_commit();
    for_each_image(each)
        layout_note_commit(&each->table.layout);
}

// The two roots are written in turn. One that is torn fails its check, and the other counts.
void store_commit(void)
{
    struct root *root = &top.root;

    memset(&top, 0, sizeof(top));
    root->commits = ++volume.commits;
    root->version = VERSION;
    root->disk_blocks = volume.disk_blocks;
    root->room_blocks = volume.room_blocks;
    root->k = volume.k;
    for_each_image(each) {
        root->actual = each->is_actual ? root->count : root->actual;
        root->images[root->count].lineage = each->lineage;
        if (volume.fault || !write_leaves(&each->table, root->images[root->count++].leaves))
            volume_fail(ENIGMA_CARD_FAILED);
    }
    round_note_disk_use();
    if (volume.fault || !write_sealed(root->commits % 2 * ROOT_SPACING, &top, ROOT_BYTES))
        volume_fail(ENIGMA_CARD_FAILED);
    note_commit();
}

void store_erase(void)
{
    memset(sealed, 0, sizeof(sealed));
    if (!card_transfer_run(true, 0, 1, sealed) || !card_transfer_run(true, ROOT_SPACING, 1, sealed))
        volume_fail(ENIGMA_CARD_FAILED);
}

static enum enigma_status read_newer_root(void)
{
    uint64_t commits[2] = {0};

    for (uint32_t n = 0; n < 2; n++) {
        enum enigma_status status = read_sealed(n * ROOT_SPACING, &top, ROOT_BYTES);

        if (status == ENIGMA_CARD_FAILED)
            return status;
        commits[n] = status == ENIGMA_OK ? top.root.commits : 0;
    }
    return read_sealed((commits[1] > commits[0]) * ROOT_SPACING, &top, ROOT_BYTES);
}

static enum enigma_status load_leaf(struct table *table, uint32_t number, uint32_t place)
{
    struct leaf *leaf = NULL;

    for_each_image(each)
        if (each->table.leaves[number] && each->table.leaves[number]->place == place)
            leaf = each->table.leaves[number];
    if (!leaf) {
        if (!(leaf = world_allocate(sizeof(*leaf))) ||
            read_sealed(place, leaf->entries, LEAF_BYTES)) {
            world_free(leaf);
            return ENIGMA_CARD_FAILED;
        }
        card_share(leaf->place = place);
        if (number != FILES_LEAF)
            leaf_share_blocks(leaf);
    }
    leaf->users++;
    table->leaves[number] = leaf;
    for (uint32_t n = 0; number != FILES_LEAF && n < LEAF_ENTRIES; n++) {
        table->placed += leaf->entries[n].place != 0;
        if (leaf->entries[n].generation)
            layout_claim(&table->layout, leaf->entries[n].place);
    }
    return ENIGMA_OK;
}

// Or Linux could pass these blocks off as those of a later append.
static bool forget_tail(struct table *table, const struct file *file)
{
    for (uint32_t block = 0; block < volume.disk_blocks; block++) {
        struct entry entry = table_entry(table, block);

        if (entry.generation == file->generation && entry.index >= blocks_for(file->synced_size) &&
            !table_clear(table, block))
            return false;
    }
    return true;
}

// Linux's file system promises no more than this after a power cut.
static enum enigma_status forget_unsynced(struct table *table)
{
    for (uint32_t number = 0; number < ENIGMA_MOST_FILES; number++) {
        struct file file = table_files(table)->all[number];
        struct files *files;

        if (!file.generation || (file.is_synced && file.size == file.synced_size))
            continue;
        if (!forget_tail(table, &file) || !(files = table_change_files(table)))
            return ENIGMA_CARD_FAILED;
        file.size = file.synced_size;
        files->all[number] = file.is_synced ? file : (struct file){0};
    }
    return ENIGMA_OK;
}

enum enigma_status store_load(void)
{
    const struct root *root = &top.root;
    enum enigma_status status = read_newer_root();

    if (status || root->version != VERSION)
        return status ? status : ENIGMA_NOT_FORMATTED;
    volume.commits = root->commits;
    volume.disk_blocks = root->disk_blocks;
    volume.room_blocks = root->room_blocks;
    volume.k = root->k;
    volume.count = root->count;
    for (uint32_t n = 0; n < root->count; n++) {
        struct image *image = &volume.images[n];

        image->name = identities_new_name();
        image->lineage = root->images[n].lineage;
        image->is_actual = n == root->actual;
        for (uint32_t number = 0; !status && number < TABLE_LEAVES; number++)
            if (root->images[n].leaves[number])
                status = load_leaf(&image->table, number, root->images[n].leaves[number]);
    }
    note_commit();
    for_each_image(each)
        status = status ? status : forget_unsynced(&each->table);
    return status;
}

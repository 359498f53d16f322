// SPDX-License-Identifier: Apache-2.0
#include "oram.h"

#include <sodium/crypto_aead_xchacha20poly1305.h>
#include <string.h>

#include "../core/world.h"
#include "bare.h"
#include "contents.h"

#define BLOCK ENIGMA_BLOCK_BYTES
#define TREE_FILE 0
#define BUCKET_BLOCKS 4
#define MOST_BLOCKS 8192
#define SPARE_BLOCKS 64
#define STASH_BLOCKS 128 // a path of the tallest tree, and far more than ever stay behind
#define NONCE_BYTES crypto_aead_xchacha20poly1305_ietf_NPUBBYTES

struct slot {
    uint32_t number; // from 1, or 0 if it is empty
    _Alignas(uint32_t) uint8_t bytes[BLOCK];
};

struct bucket {
    uint8_t nonce[NONCE_BYTES];
    struct slot slots[BUCKET_BLOCKS];
    uint8_t tag[crypto_aead_xchacha20poly1305_ietf_ABYTES];
};

struct extent {
    uint32_t first; // block, or 0 if the file has none yet
    uint32_t blocks;
    uint32_t size;
    uint32_t stamp;
};

static struct {
    uint8_t key[crypto_aead_xchacha20poly1305_ietf_KEYBYTES];
    uint32_t leaves; // buckets are numbered as a heap's nodes, from 1
    uint32_t blocks;
    struct extent files[ENIGMA_MOST_FILES];
    uint16_t leaf_of[1 + MOST_BLOCKS];
    struct slot stash[STASH_BLOCKS];
} oram;
static struct bucket bucket;

static enum enigma_status move_bucket(enum enigma_call_kind kind, uint32_t number)
{
    struct command operation = {kind, TREE_FILE, 0, (number - 1) * sizeof(bucket), sizeof(bucket)};
    uint8_t *slots = (uint8_t *)bucket.slots;
    const uint8_t *place = (const uint8_t *)&number;

    if (kind == ENIGMA_CALL_WRITE) {
        world_random(bucket.nonce, NONCE_BYTES);
        crypto_aead_xchacha20poly1305_ietf_encrypt_detached(
            slots, bucket.tag, NULL, slots, sizeof(bucket.slots), place, sizeof(number), NULL,
            bucket.nonce, oram.key);
    }

    enum enigma_status status = bare_operate(TARGET_SECOND_BARE, &operation, &bucket);

    if (status || kind == ENIGMA_CALL_WRITE)
        return status;
    return crypto_aead_xchacha20poly1305_ietf_decrypt_detached(
               slots, NULL, slots, sizeof(bucket.slots), bucket.tag, place, sizeof(number),
               bucket.nonce, oram.key)
               ? ENIGMA_MISPLACED
               : ENIGMA_OK;
}

static struct slot *in_stash(uint32_t number)
{
    for (struct slot *slot = oram.stash; slot < oram.stash + STASH_BLOCKS; slot++)
        if (slot->number == number)
            return slot;
    return NULL;
}

static enum enigma_status read_path(uint32_t leaf)
{
    for (uint32_t node = leaf; node; node /= 2) {
        enum enigma_status status = move_bucket(ENIGMA_CALL_READ, node);

        for (uint32_t n = 0; !status && n < BUCKET_BLOCKS && bucket.slots[n].number; n++) {
            if (!in_stash(0))
                return ENIGMA_NO_ROOM;
            *in_stash(0) = bucket.slots[n];
        }
        if (status)
            return status;
    }
    return ENIGMA_OK;
}

// Each block goes as far down as its own path allows.
static enum enigma_status write_path(uint32_t leaf)
{
    enum enigma_status status = ENIGMA_OK;

    for (uint32_t up = 0; !status && leaf >> up; up++) {
        uint32_t filled = 0;

        memset(&bucket, 0, sizeof(bucket));
        for (struct slot *slot = oram.stash; slot < oram.stash + STASH_BLOCKS; slot++) {
            if (slot->number && filled < BUCKET_BLOCKS &&
                (uint32_t)oram.leaf_of[slot->number] >> up == leaf >> up) {
                bucket.slots[filled++] = *slot;
                slot->number = 0;
            }
        }
        status = move_bucket(ENIGMA_CALL_WRITE, leaf >> up);
    }
    return status;
}

static enum enigma_status access(uint32_t number, bool write, uint32_t at, uint8_t *bytes,
                                 uint32_t size)
{
    uint32_t leaf = oram.leaf_of[number];
    enum enigma_status status = read_path(leaf);
    struct slot *slot = in_stash(number) ? in_stash(number) : in_stash(0);

    if (status || !slot)
        return status ? status : ENIGMA_NO_ROOM;
    slot->number = number;
    memcpy(write ? slot->bytes + at : bytes, write ? bytes : slot->bytes + at, size);
    oram.leaf_of[number] = oram.leaves + random_below(oram.leaves);
    return write_path(leaf);
}

static bool give_blocks(struct extent *file, uint32_t blocks)
{
    if (blocks > MOST_BLOCKS - oram.blocks)
        return false;
    file->first = oram.blocks + 1;
    oram.blocks += file->blocks = blocks;
    return true;
}

static void fill(struct slot *slot, uint32_t number)
{
    const struct extent *file = oram.files;

    while (number - file->first >= file->blocks)
        file++;
    slot->number = number;
    contents_make((uint32_t *)slot->bytes, file->stamp, (number - file->first) * BLOCK, BLOCK);
}

// All at once, as accesses would take a path's time for each block.
static enum enigma_status plant_tree(void)
{
    static uint16_t node_of[1 + MOST_BLOCKS];
    static uint8_t filled[MOST_BLOCKS];
    enum enigma_status status =
        bare_operate(TARGET_SECOND_BARE, &(struct command){.kind = ENIGMA_CALL_CREATE}, NULL);

    memset(filled, 0, sizeof(filled));
    for (uint32_t number = 1; number <= oram.blocks; number++) {
        uint32_t node = oram.leaf_of[number];

        while (node && filled[node] == BUCKET_BLOCKS)
            node /= 2;
        if (!node && !in_stash(0))
            return ENIGMA_NO_ROOM;
        if ((node_of[number] = node))
            filled[node]++;
        else
            fill(in_stash(0), number);
    }
    for (uint32_t node = 1; !status && node < 2 * oram.leaves; node++) {
        struct slot *next = memset(bucket.slots, 0, sizeof(bucket.slots));

        for (uint32_t number = 1; number <= oram.blocks; number++)
            if (node_of[number] == node)
                fill(next++, number);
        status = move_bucket(ENIGMA_CALL_WRITE, node);
    }
    return status ? status : oram_operate(&(struct command){.kind = ENIGMA_CALL_SYNC}, NULL);
}

enum enigma_status oram_lay_out(const struct command *writes, uint32_t count)
{
    memset(&oram, 0, sizeof(oram));
    world_random(oram.key, sizeof(oram.key));
    for (const struct command *each = writes; each < writes + count; each++) {
        if (each->file >= ENIGMA_MOST_FILES || oram.files[each->file].first ||
            !give_blocks(&oram.files[each->file], (each->size + (uint64_t)BLOCK - 1) / BLOCK))
            return ENIGMA_BAD_ARGUMENT;
        oram.files[each->file].size = each->size;
        oram.files[each->file].stamp = each->stamp;
    }
    // The tree is at most half full.
    for (oram.leaves = 1; oram.leaves * BUCKET_BLOCKS < oram.blocks + SPARE_BLOCKS;)
        oram.leaves *= 2;
    for (uint32_t number = 1; number <= MOST_BLOCKS; number++)
        oram.leaf_of[number] = oram.leaves + random_below(oram.leaves);
    return plant_tree();
}

uint32_t oram_size(uint32_t file)
{
    return file < ENIGMA_MOST_FILES ? oram.files[file].size : 0;
}

static enum enigma_status move_bytes(struct extent *file, struct command *operation, uint8_t *bytes)
{
    uint32_t at = operation->offset, end = at + operation->size;
    bool write = operation->kind == ENIGMA_CALL_WRITE;
    enum enigma_status status = ENIGMA_OK;

    if (at > file->size || (write && end > file->blocks * BLOCK))
        return at > file->size ? ENIGMA_BAD_ARGUMENT : ENIGMA_NO_ROOM;
    if (end > file->size && write)
        file->size = end;
    end = end < file->size ? end : file->size;
    operation->size = end - at;
    for (uint32_t size; !status && at < end; at += size, bytes += size) {
        size = BLOCK - at % BLOCK < end - at ? BLOCK - at % BLOCK : end - at;
        status = access(file->first + at / BLOCK, write, at % BLOCK, bytes, size);
    }
    return status;
}

enum enigma_status oram_operate(struct command *operation, void *bytes)
{
    if (!oram.leaves || operation->file >= ENIGMA_MOST_FILES)
        return ENIGMA_BAD_ARGUMENT;

    struct extent *file = &oram.files[operation->file];

    if (operation->kind == ENIGMA_CALL_SYNC)
        return bare_operate(TARGET_SECOND_BARE, &(struct command){.kind = ENIGMA_CALL_SYNC}, NULL);
    if (operation->kind <= ENIGMA_CALL_WRITE)
        return move_bytes(file, operation, bytes);
    file->size = 0;
    return file->first || give_blocks(file, SPARE_BLOCKS) ? ENIGMA_OK : ENIGMA_NO_ROOM;
}

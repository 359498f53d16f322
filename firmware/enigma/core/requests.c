// SPDX-License-Identifier: Apache-2.0
// Linux's block requests. Nothing here knows which image is the actual one.
#include <string.h>

#include "card.h"
#include "volume.h"
#include "world.h"

static bool is_zeros(const uint8_t *block)
{
    for (uint32_t n = 0; n < ENIGMA_BLOCK_BYTES; n += sizeof(uint64_t)) {
        uint64_t word;

        memcpy(&word, block + n, sizeof(word));
        if (word)
            return false;
    }
    return true;
}

static bool card_has_failed(void)
{
    volume_fail(ENIGMA_CARD_FAILED);
    return false;
}

// Whether a reference has been redeemed for it in this round, so that it is about to hold data.
static bool is_redeemed(const struct image *image, uint64_t block)
{
    for (uint32_t n = 0; image->call && n < ENIGMA_CALL_BLOCKS; n++)
        if (image->blocks[n] == block)
            return true;
    return false;
}

// NULL unless the request names a disk, and blocks that it has.
static struct image *image_of(const struct enigma_request *request)
{
    for_each_image(each)
        if (each->name == request->disk &&
            (uint64_t)request->start + request->count <= volume.disk_blocks)
            return each;
    return NULL;
}

bool enigma_reads_data(const struct enigma_request *request)
{
    const struct image *image = request->kind == ENIGMA_READ_METADATA ? image_of(request) : NULL;

    for (uint32_t block = request->start; image && block - request->start < request->count; block++)
        if (table_entry(&image->table, block).generation || is_redeemed(image, block))
            return true;
    return false;
}

// Linux reads back only what it wrote, or zeros.
static bool read_metadata(struct image *image, const struct enigma_request *request,
                          uint8_t *blocks)
{
    uint32_t places[ENIGMA_CALL_BLOCKS];

    if (enigma_reads_data(request)) {
        volume.tally.refused_reads++;
        return false;
    }
    for (uint32_t n = 0; n < request->count; n++)
        places[n] = table_entry(&image->table, request->start + n).place;
    return card_transfer_padded(false, places, request->count, blocks) || card_has_failed();
}

// File data that was there is forgotten whole. If a file still needs it, its next read fails.
static bool write_metadata(struct image *image, const struct enigma_request *request,
                           uint8_t *blocks)
{
    uint32_t places[ENIGMA_CALL_BLOCKS] = {0};

    for (uint32_t n = 0; n < request->count; n++) {
        uint32_t block = request->start + n;

        if (is_zeros(blocks + n * ENIGMA_BLOCK_BYTES)
                ? !table_clear(&image->table, block)
                : !(places[n] = table_place(&image->table, block, (struct entry){0})))
            return card_has_failed();
    }
    memset(image->has_grown, 0, sizeof(image->has_grown));
    round_note_disk_use();
    return card_transfer_padded(true, places, request->count, blocks) || card_has_failed();
}

static bool discard(struct image *image, const struct enigma_request *request)
{
    for (uint32_t n = 0; n < request->count; n++)
        if (!table_clear(&image->table, request->start + n))
            return card_has_failed();
    return true;
}

// F2FS cleans by moving blocks. No copy stays behind, which could later be passed off as new.
static bool move(struct image *image, const struct enigma_request *request)
{
    for (uint32_t n = 0; n < request->count; n++) {
        uint64_t from = request->references[n], to = request->start + n;

        if (from >= volume.disk_blocks)
            return false;

        bool holds_data = table_entry(&image->table, from).generation;

        if (!holds_data && !is_redeemed(image, from))
            return false;
        if (holds_data && !table_move(&image->table, from, to))
            return card_has_failed();
        for (uint32_t each = 0; image->call && each < ENIGMA_CALL_BLOCKS; each++)
            image->blocks[each] = image->blocks[each] == from ? to : image->blocks[each];
        volume.tally.moved_blocks++;
    }
    return true;
}

static bool redeem(struct image *image, enum enigma_call_kind kind, uint64_t reference,
                   uint32_t block)
{
    const struct enigma_call *call = image->call;

    for (uint32_t n = 0; call && call->kind == kind && n < call->count; n++) {
        if (call->references[n] == reference && image->blocks[n] == NOT_REDEEMED) {
            image->blocks[n] = block;
            return true;
        }
    }
    volume.tally.refused_references++;
    return false;
}

// This only notes where the data lies. It moves once the round is over, where Linux cannot time it.
static bool redeem_all(struct image *image, const struct enigma_request *request)
{
    bool is_write = request->kind == ENIGMA_WRITE_DATA;

    for (uint32_t n = 0; n < request->count; n++)
        if (!redeem(image, is_write ? ENIGMA_CALL_WRITE : ENIGMA_CALL_READ, request->references[n],
                    request->start + n))
            return false;
    return true;
}

bool enigma_serve(const struct enigma_request *request, uint8_t *blocks)
{
    struct image *image = image_of(request);

    if (!image || volume.fault)
        return false;
    if (request->kind == ENIGMA_DISCARD)
        return discard(image, request);
    if (request->count > ENIGMA_CALL_BLOCKS)
        return false;
    if (request->kind == ENIGMA_READ_METADATA)
        return read_metadata(image, request, blocks);
    if (request->kind == ENIGMA_WRITE_METADATA)
        return write_metadata(image, request, blocks);
    if (request->kind == ENIGMA_MOVE)
        return move(image, request);
    return request->kind <= ENIGMA_WRITE_DATA && redeem_all(image, request);
}

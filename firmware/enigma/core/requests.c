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

// Linux reads back only what it wrote, or zeros.
static bool read_metadata(struct image *image, const struct enigma_request *request,
                          uint8_t *blocks)
{
    uint32_t places[ENIGMA_CALL_BLOCKS];

    for (uint32_t n = 0; n < request->count; n++) {
        struct entry entry = table_entry(&image->table, request->start + n);

        if (entry.generation) {
            volume.tally.refused_reads++;
            return false;
        }
        places[n] = entry.place;
    }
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
                ? !table_set(&image->table, block, (struct entry){0})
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
        if (!table_set(&image->table, request->start + n, (struct entry){0}))
            return card_has_failed();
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
    struct image *image = NULL;

    for_each_image(each)
        if (each->name == request->disk)
            image = each;
    if (!image || volume.fault || (uint64_t)request->start + request->count > volume.disk_blocks)
        return false;
    if (request->kind == ENIGMA_DISCARD)
        return discard(image, request);
    if (request->count > ENIGMA_CALL_BLOCKS)
        return false;
    if (request->kind == ENIGMA_READ_METADATA)
        return read_metadata(image, request, blocks);
    if (request->kind == ENIGMA_WRITE_METADATA)
        return write_metadata(image, request, blocks);
    return request->kind <= ENIGMA_WRITE_DATA && redeem_all(image, request);
}

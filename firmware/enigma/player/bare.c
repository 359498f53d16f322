// SPDX-License-Identifier: Apache-2.0
#include "bare.h"

#include <string.h>

#include "../core/card.h"
#include "../core/world.h"

uint8_t bare_bytes[ENIGMA_CALL_BYTES];

static struct disk {
    uint32_t blocks; // 0 while it is not in use
    uint32_t newest;
    bool exists[ENIGMA_MOST_FILES];
    uint32_t sizes[ENIGMA_MOST_FILES];
} disks[1 + BARE_DISKS];

static enum enigma_status call(uint32_t disk, enum enigma_call_kind kind, uint32_t file,
                               uint32_t start, uint32_t count)
{
    static struct enigma_round round = {.count = 1};

    round.calls[0] = (struct enigma_call){disk, kind, file, start, count, 0, 0, {0}};
    world_exchange(&round);
    return round.calls[0].error ? ENIGMA_DROPPED : ENIGMA_OK;
}

enum enigma_status bare_format(uint32_t disk, uint32_t blocks)
{
    if (disks[disk].blocks || !blocks || blocks > ENIGMA_CARD_BLOCKS)
        return ENIGMA_BAD_ARGUMENT;
    disks[disk] = (struct disk){.blocks = blocks};

    enum enigma_status status = call(disk, ENIGMA_CALL_FORMAT, 0, 0, blocks);

    return status ? status : call(disk, ENIGMA_CALL_MOUNT, 0, 0, blocks);
}

enum enigma_status bare_close(uint32_t disk)
{
    enum enigma_status status =
        disks[disk].blocks ? call(disk, ENIGMA_CALL_UNMOUNT, 0, 0, 0) : ENIGMA_BAD_STATE;

    disks[disk].blocks = 0;
    return status;
}

enum enigma_status bare_forget(uint32_t disk)
{
    return call(disk, ENIGMA_CALL_BARE_FORGET, 0, 0, 0);
}

static enum enigma_status move_bytes(uint32_t disk, uint32_t file, struct command *operation,
                                     void *bytes)
{
    uint32_t *size = &disks[disk].sizes[file], offset = operation->offset;

    if (offset > *size)
        return ENIGMA_BAD_ARGUMENT;
    if (operation->kind == ENIGMA_CALL_WRITE) {
        memcpy(bare_bytes, bytes, operation->size);
        *size = offset + operation->size > *size ? offset + operation->size : *size;
        return call(disk, ENIGMA_CALL_BARE_WRITE, file, offset, operation->size);
    }
    operation->size = operation->size < *size - offset ? operation->size : *size - offset;

    enum enigma_status status = call(disk, ENIGMA_CALL_BARE_READ, file, offset, operation->size);

    memcpy(bytes, bare_bytes, operation->size);
    return status;
}

static uint32_t file_of(struct disk *disk, const struct command *operation)
{
    if (operation->file != ENIGMA_NEWEST)
        return operation->file;
    if (operation->kind == ENIGMA_CALL_CREATE)
        for (disk->newest = 0; disk->newest < ENIGMA_MOST_FILES && disk->exists[disk->newest];)
            disk->newest++;
    return disk->newest;
}

uint32_t bare_size(uint32_t disk, uint32_t file)
{
    file = file == ENIGMA_NEWEST ? disks[disk].newest : file;
    return file < ENIGMA_MOST_FILES ? disks[disk].sizes[file] : 0;
}

enum enigma_status bare_operate(uint32_t disk, struct command *operation, void *bytes)
{
    uint32_t file = file_of(&disks[disk], operation);

    if (file >= ENIGMA_MOST_FILES ||
        (operation->kind != ENIGMA_CALL_CREATE && !disks[disk].exists[file]))
        return ENIGMA_NO_FILE;
    if (operation->kind <= ENIGMA_CALL_WRITE)
        return move_bytes(disk, file, operation, bytes);
    if (operation->kind != ENIGMA_CALL_SYNC) {
        disks[disk].exists[file] = operation->kind == ENIGMA_CALL_CREATE;
        disks[disk].sizes[file] = 0;
    }
    return call(disk, operation->kind, file, 0, 0);
}

bool bare_serve(const struct enigma_request *request, uint8_t *blocks)
{
    if (request->disk > BARE_DISKS ||
        (uint64_t)request->start + request->count > disks[request->disk].blocks)
        return false;
    if (request->kind == ENIGMA_DISCARD)
        return true;
    return request->kind <= ENIGMA_WRITE_METADATA && request->count <= ENIGMA_CALL_BLOCKS &&
           card_transfer_run(request->kind == ENIGMA_WRITE_METADATA,
                             request->disk * ENIGMA_CARD_BLOCKS + request->start, request->count,
                             blocks);
}

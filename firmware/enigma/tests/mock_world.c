// SPDX-License-Identifier: Apache-2.0
#include "mock_world.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "world.h"

#define BLOCK ENIGMA_BLOCK_BYTES

struct mock mock;
struct enigma_settings mock_settings;

static uint8_t *card[ENIGMA_CARD_BLOCKS];
static uint32_t written[ENIGMA_CARD_BLOCKS], written_count;
static uint64_t now_us, back_us, last_state, dice;
static _Alignas(8) uint8_t metadata[ENIGMA_CALL_BYTES];
static struct mock_disk unmounted[ENIGMA_MOST_IMAGES];
static uint32_t unmounted_count;

void mock_reset(unsigned seed)
{
    enigma_close();
    for (; written_count; written_count--) {
        free(card[written[written_count - 1]]);
        card[written[written_count - 1]] = NULL;
    }
    mock = (struct mock){.transfers_left = -1};
    unmounted_count = 0;
    dice = seed;
    srand(seed);
}

bool world_transfer(bool write, uint32_t place, uint32_t count, void *blocks)
{
    static const uint8_t zeros[BLOCK];
    static bool is_cut;

    assert((count == 1 || count == 4 || count == 16) && place + count <= ENIGMA_CARD_BLOCKS);
    if ((is_cut &= !mock.transfers_left))
        return false;
    is_cut = !mock.transfers_left;
    mock.transfers_left -= mock.transfers_left > 0;
    mock.transfers++;
    now_us += 100 + 30 * count - dice % 8;
    for (uint8_t *block = blocks; count--; place++, block += BLOCK) {
        if (write && !card[place])
            card[written[written_count++] = place] = calloc(1, BLOCK);
        if (write)
            memcpy(card[place], block, is_cut ? BLOCK / 8 * (rand() % 9) : BLOCK);
        else
            memcpy(block, card[place] ? card[place] : zeros, BLOCK);
    }
    return !is_cut;
}

uint64_t world_now_us(void)
{
    return now_us;
}

void world_wait_until(uint64_t time_us)
{
    assert(time_us >= now_us);
    now_us = time_us;
}

// Seeded, so that a failure comes again.
void world_random(void *bytes, size_t size)
{
    for (uint8_t *next = bytes; size--;)
        *next++ = (dice = dice * 6364136223846793005u + 1442695040888963407u) >> 56;
}

void *world_allocate(size_t size)
{
    return calloc(1, size);
}

void world_free(void *memory)
{
    free(memory);
}

bool mock_request(uint64_t disk, enum enigma_request_kind kind, uint32_t block, uint64_t reference)
{
    bool is_served =
        enigma_serve(&(struct enigma_request){disk, kind, block, 1, 0, {reference}}, metadata);

    assert(!mock.marker || !memmem(metadata, BLOCK, mock.marker, strlen(mock.marker)));
    return is_served;
}

uint32_t mock_block_of(const struct enigma_call *call)
{
    return 2 + call->file % MOCK_FILES * MOCK_FILE_BLOCKS + call->start;
}

static bool write_number(uint64_t disk, uint32_t block, uint64_t number)
{
    memset(metadata, 0, BLOCK);
    memcpy(metadata, &number, sizeof(number));
    return mock_request(disk, ENIGMA_WRITE_METADATA, block, 0);
}

static bool mount(const struct enigma_call *call)
{
    struct mock_disk *disk = &mock.disks[mock.disk_count++];
    bool is_served = mock_request(call->disk, ENIGMA_READ_METADATA, 0, 0);

    *disk = (struct mock_disk){call->disk, 0, 0, call->kind == ENIGMA_CALL_MOUNT_READ_ONLY, true};
    memcpy(&disk->state, metadata, sizeof(disk->state));
    for (const struct mock_disk *old = unmounted; old < unmounted + unmounted_count; old++) {
        disk->ancestors |= old->state == disk->state ? old->ancestors : 0;
        disk->is_new &= old->name != disk->name;
    }
    return is_served;
}

static bool unmount(const struct enigma_call *call)
{
    struct mock_disk *disk = mock.disks;

    while (disk < mock.disks + mock.disk_count && disk->name != call->disk)
        disk++;
    if (disk == mock.disks + mock.disk_count)
        return false;

    bool is_served = disk->is_read_only || write_number(disk->name, 0, disk->state = ++last_state);

    unmounted[unmounted_count++] = *disk;
    *disk = mock.disks[--mock.disk_count];
    return is_served;
}

static bool execute(const struct enigma_call *call)
{
    bool is_served = true;

    switch (call->kind) {
    case ENIGMA_CALL_READ:
    case ENIGMA_CALL_WRITE:
        for (uint32_t n = 0; n < call->count; n++)
            is_served &=
                mock_request(call->disk, ENIGMA_READ_DATA + (call->kind == ENIGMA_CALL_WRITE),
                             mock_block_of(call) + n, call->references[n]);
        return is_served;
    case ENIGMA_CALL_MOUNT:
    case ENIGMA_CALL_MOUNT_READ_ONLY:
        return mount(call);
    case ENIGMA_CALL_UNMOUNT:
        return unmount(call);
    default:
        return write_number(call->disk, call->kind != ENIGMA_CALL_FORMAT, ++last_state);
    }
}

void world_exchange(struct enigma_round *round)
{
    if (mock.gap_count < MOCK_MOST_GAPS)
        mock.gaps_us[mock.gap_count++] = now_us - back_us;
    assert(!mock.marker || !memmem(round, sizeof(*round), mock.marker, strlen(mock.marker)));
    if (round->calls[0].kind == ENIGMA_CALL_UNMOUNT)
        unmounted_count = 0;
    for (struct enigma_call *call = round->calls; call < round->calls + round->count; call++)
        if (!mock.meddle || !mock.meddle(call))
            call->error = !execute(call);
    back_us = now_us;
}

void mock_note_first_disks(void)
{
    for (uint32_t n = 0; n < mock.disk_count; n++)
        mock.disks[n].ancestors = 1ull << n;
}

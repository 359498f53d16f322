// SPDX-License-Identifier: Apache-2.0
#include <string.h>

#include "card.h"
#include "volume.h"
#include "world.h"

struct volume volume;

static struct {
    bool is_under_way;
    uint32_t count; // of its operations, which may be more than are kept
    struct enigma_operation operations[ENIGMA_SEGMENT_OPERATIONS];
} activity;

static struct {
    uint32_t activities;
    uint64_t time_us;
} since_shuffle;

static enum enigma_status require(bool in_an_activity)
{
    if (!volume.is_open || (!volume.fault && activity.is_under_way != in_an_activity))
        return ENIGMA_BAD_STATE;
    return volume.fault;
}

static enum enigma_status start(const struct enigma_settings *settings)
{
    if (volume.is_open)
        return ENIGMA_BAD_STATE;
    if (settings->pad_percentile > 100 || settings->think_us > 1000000)
        return ENIGMA_BAD_ARGUMENT;
    memset(&volume, 0, sizeof(volume));
    volume.settings = *settings;
    return card_start(settings->pad_percentile) ? ENIGMA_OK : ENIGMA_CARD_FAILED;
}

static enum enigma_status mount_all(void)
{
    round_of_all(volume_is_read_only() ? ENIGMA_CALL_MOUNT_READ_ONLY : ENIGMA_CALL_MOUNT);
    since_shuffle.activities = 0;
    since_shuffle.time_us = world_now_us();
    return volume.fault;
}

static void release_all(void)
{
    for_each_image(each)
        table_release(&each->table);
    library_clear();
    volume.count = 0;
    volume.is_open = activity.is_under_way = false;
}

static enum enigma_status mount_or_close(void)
{
    volume.is_open = true;
    return mount_all() ? enigma_close() : ENIGMA_OK;
}

enum enigma_status enigma_format(const struct enigma_settings *settings, uint32_t disk_blocks,
                                 uint32_t room_blocks)
{
    enum enigma_status status = disk_blocks > ENIGMA_MOST_DISK_BLOCKS || room_blocks >= disk_blocks
                                    ? ENIGMA_BAD_ARGUMENT
                                    : start(settings);

    if (status)
        return status;
    volume.disk_blocks = disk_blocks;
    volume.room_blocks = room_blocks;
    volume.images[volume.count++] =
        (struct image){.name = identities_new_name(), .is_actual = true};
    store_erase();
    round_of_all(ENIGMA_CALL_FORMAT);
    store_commit();
    return mount_or_close();
}

enum enigma_status enigma_open(const struct enigma_settings *settings)
{
    enum enigma_status status = start(settings);

    if (status)
        return status;
    if (!(status = store_load()))
        return mount_or_close();
    release_all();
    return status;
}

enum enigma_status enigma_close(void)
{
    if (!volume.is_open)
        return ENIGMA_BAD_STATE;
    round_of_all(ENIGMA_CALL_UNMOUNT);
    store_commit();
    release_all();
    return volume.fault;
}

enum enigma_status enigma_protect(uint32_t k)
{
    enum enigma_status status = require(false);

    if (status || volume.k)
        return status ? status : ENIGMA_BAD_STATE;
    if (!k || k > ENIGMA_MOST_K)
        return ENIGMA_BAD_ARGUMENT;
    round_of_all(ENIGMA_CALL_UNMOUNT);
    identities_multiply(k);
    store_commit();
    return mount_all();
}

enum enigma_status enigma_shuffle(void)
{
    enum enigma_status status = require(false);
    uint64_t start_us = world_now_us();

    if (status || !volume.k)
        return status ? status : ENIGMA_BAD_STATE;
    round_of_all(ENIGMA_CALL_UNMOUNT);
    identities_shuffle();
    store_commit();
    status = mount_all();
    volume.tally.shuffles++;
    volume.tally.shuffling_us += world_now_us() - start_us;
    return status;
}

enum enigma_status enigma_add_segment(const struct enigma_operation *operations, size_t count)
{
    enum enigma_status status = require(false);

    return status ? status : library_add(operations, count);
}

enum enigma_status enigma_begin(void)
{
    enum enigma_status status = require(false);

    if (status || (volume.count > 1 && library_is_empty()))
        return status ? status : ENIGMA_BAD_STATE;
    activity.is_under_way = true;
    activity.count = 0;
    for_each_image(each)
        if (!each->is_actual)
            sybil_begin(&each->sybil);
    round_start_gap();
    return ENIGMA_OK;
}

static bool is_shuffle_due(void)
{
    const struct enigma_settings *settings = &volume.settings;

    return (settings->shuffle_after && since_shuffle.activities >= settings->shuffle_after) ||
           (settings->shuffle_after_ms &&
            world_now_us() - since_shuffle.time_us >= settings->shuffle_after_ms * 1000ull);
}

enum enigma_status enigma_end(void)
{
    enum enigma_status status = require(true);

    if (status)
        return status;
    while (round_of_steps(NULL))
        continue;
    activity.is_under_way = false;
    if (volume.k && !volume.fault && activity.count <= ENIGMA_SEGMENT_OPERATIONS)
        library_renew(activity.operations, activity.count);
    round_end_gap();
    since_shuffle.activities++;
    return volume.k && is_shuffle_due() ? enigma_shuffle() : volume.fault;
}

static const struct files *actual_files(void)
{
    const struct image *image = volume.images;

    while (!image->is_actual)
        image++;
    return table_files(&image->table);
}

// `whole` takes the file and the bytes that the operation turned out to mean.
static enum enigma_status operate(enum enigma_call_kind kind, uint32_t file, uint32_t offset,
                                  uint8_t *bytes, uint32_t size, struct step *whole)
{
    const struct enigma_operation operation = {kind, file, 0, offset, size};
    enum enigma_status status = require(true);
    struct steps steps;
    struct step step;

    *whole = (struct step){0};
    if (!status && (file > ENIGMA_NEWEST || (kind != ENIGMA_CALL_READ && volume_is_read_only())))
        status = ENIGMA_BAD_ARGUMENT;
    if (status || (status = steps_start(&steps, actual_files(), &operation, volume.room_blocks)))
        return status;
    if (activity.count++ < ENIGMA_SEGMENT_OPERATIONS)
        activity.operations[activity.count - 1] = operation;
    *whole = steps.whole;
    while (!volume.fault && steps_next(&steps, actual_files(), &step)) {
        uint8_t *in_buffer = volume.buffer + step.offset % ENIGMA_BLOCK_BYTES;
        uint32_t moved = step.end - step.offset;

        if (step.kind == ENIGMA_CALL_WRITE)
            memcpy(in_buffer, bytes + (step.offset - whole->offset), moved);
        round_of_steps(&step);
        if (kind == ENIGMA_CALL_READ && !volume.fault)
            memcpy(bytes + (step.offset - whole->offset), in_buffer, moved);
    }
    return volume.fault;
}

enum enigma_status enigma_create(uint32_t wanted, uint32_t *file)
{
    struct step whole;
    enum enigma_status status = operate(ENIGMA_CALL_CREATE, wanted, 0, NULL, 0, &whole);

    if (file)
        *file = whole.file;
    return status;
}

enum enigma_status enigma_remove(uint32_t file)
{
    return operate(ENIGMA_CALL_REMOVE, file, 0, NULL, 0, &(struct step){0});
}

enum enigma_status enigma_read(uint32_t file, uint32_t offset, void *to, uint32_t size,
                               uint32_t *done)
{
    struct step whole;
    enum enigma_status status = operate(ENIGMA_CALL_READ, file, offset, to, size, &whole);

    if (done)
        *done = status ? 0 : whole.end - whole.offset;
    return status;
}

enum enigma_status enigma_write(uint32_t file, uint32_t offset, const void *from, uint32_t size)
{
    return operate(ENIGMA_CALL_WRITE, file, offset, (void *)from, size, &(struct step){0});
}

enum enigma_status enigma_sync(uint32_t file)
{
    return operate(ENIGMA_CALL_SYNC, file, 0, NULL, 0, &(struct step){0});
}

enum enigma_status enigma_size(uint32_t file, uint32_t *size)
{
    enum enigma_status status = require(activity.is_under_way);

    if (status || (file = file_named(actual_files(), file)) == ENIGMA_MOST_FILES)
        return status ? status : ENIGMA_NO_FILE;
    *size = actual_files()->all[file].size;
    return ENIGMA_OK;
}

struct enigma_tally enigma_tally(void)
{
    struct enigma_tally tally = volume.tally;

    tally.paddings = card_tally()->paddings;
    tally.overruns = card_tally()->overruns;
    return tally;
}

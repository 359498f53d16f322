// SPDX-License-Identifier: Apache-2.0
// Calls go to Linux in rounds, one for each image, and are checked alike for all when they are
// back.
//
// Between rounds the actual image's data moves and the trustlet thinks. That time is padded to what
// the slowest call of either round would need, so that it tells nothing of whose calls are real.
#include <string.h>

#include "card.h"
#include "volume.h"
#include "world.h"

#define THINKING_BLOCKS 2 // what a round may cost besides its blocks
#define GENERATIONS ((1u << 22) - 1)

static struct enigma_round calls;
static struct {
    uint64_t start_us;
    uint32_t allowance_us;
} gap;

static uint32_t larger(uint32_t one, uint32_t other)
{
    return one > other ? one : other;
}

void round_note_disk_use(void)
{
    uint32_t actual_blocks = 0, taken = card_tally()->taken;

    for_each_image(each) {
        actual_blocks += each->is_actual * each->table.placed;
        taken += each->is_actual * each->table.layout.taken;
    }
    volume.tally.actual_blocks = actual_blocks;
    volume.tally.most_other_blocks = larger(volume.tally.most_other_blocks, taken - actual_blocks);
}

static bool moves_data(const struct image *image)
{
    return image->call && image->step.kind <= ENIGMA_CALL_WRITE;
}

static uint32_t thinking_us(void)
{
    uint32_t blocks = 0;

    for_each_image(each)
        blocks = larger(blocks, moves_data(each) ? each->step.count : 0);
    return volume.settings.pad_percentile ? (THINKING_BLOCKS + blocks) * volume.settings.think_us
                                          : 0;
}

// `callers` have their steps.
static void hand_over(struct image **callers, uint32_t count)
{
    for (uint32_t n = 0; n < count; n++) {
        uint32_t chosen = n + random_below(count - n);
        struct image *image = callers[chosen];
        struct enigma_call *call = &calls.calls[n];
        const struct step *step = &image->step;

        callers[chosen] = callers[n];
        *call = (struct enigma_call){image->name, step->kind, step->file, step->start,
                                     step->count, 0,          0,          {0}};
        image->call = call;
        if (moves_data(image))
            world_random(call->references, step->count * sizeof(call->references[0]));
        memset(image->blocks, 0xff, sizeof(image->blocks));
    }
    calls.count = count;
}

static void exchange(void)
{
    if (gap.allowance_us)
        card_pad(gap.start_us, gap.allowance_us + thinking_us());
    world_exchange(&calls);
    gap.start_us = world_now_us();
    gap.allowance_us = thinking_us();
    for_each_image(each)
        if (each->call && each->call->error)
            volume_fail(ENIGMA_DROPPED);
}

// A block that the file already has must be where it was, for a write too: a copy that was left
// behind could be passed off as new.
static enum enigma_status settle_data(struct image *image, uint32_t *slowest_us)
{
    const struct step *step = &image->step;
    const struct file file = table_files(&image->table)->all[step->file];
    bool is_write = step->kind == ENIGMA_CALL_WRITE;
    uint32_t places[ENIGMA_CALL_BLOCKS] = {0};

    for (uint32_t n = 0; n < step->count; n++) {
        const struct entry wanted = {.index = step->start + n, .generation = file.generation};
        uint32_t block = image->blocks[n];

        if (block == NOT_REDEEMED)
            return ENIGMA_DROPPED;

        struct entry found = table_entry(&image->table, block);

        if (step->start + n < blocks_for(file.size) &&
            (found.index != wanted.index || found.generation != wanted.generation))
            return ENIGMA_MISPLACED;
        if (!(places[n] = is_write ? table_place(&image->table, block, wanted) : found.place))
            return ENIGMA_CARD_FAILED;
    }
    *slowest_us = larger(*slowest_us, card_allowance_us(is_write, places, step->count));
    if (image->is_actual && !card_transfer(is_write, places, step->count,
                                           volume.buffer + step->slot * ENIGMA_BLOCK_BYTES))
        return ENIGMA_CARD_FAILED;
    return ENIGMA_OK;
}

static void note_synced(struct file *file)
{
    file->is_synced = file->generation != 0;
    file->synced_size = file->size;
}

static enum enigma_status settle_files(struct image *image)
{
    const struct step *step = &image->step;
    uint32_t size = table_files(&image->table)->all[step->file].size;

    if (step->kind == ENIGMA_CALL_READ || (step->kind == ENIGMA_CALL_WRITE && step->end <= size))
        return ENIGMA_OK;

    struct files *files = table_change_files(&image->table);

    if (!files)
        return ENIGMA_CARD_FAILED;

    struct file *file = &files->all[step->file];

    switch (step->kind) {
    case ENIGMA_CALL_WRITE:
        file->size = step->end;
        return ENIGMA_OK;
    case ENIGMA_CALL_CREATE:
        files->last_generation = files->last_generation % GENERATIONS + 1;
        files->newest = step->makes_newest ? step->file : files->newest;
        *file = (struct file){.generation = files->last_generation};
        return ENIGMA_OK;
    case ENIGMA_CALL_REMOVE:
        *file = (struct file){0};
        return ENIGMA_OK;
    default:
        // A file's new blocks are not safe until Linux has written where they are.
        if (image->has_grown[step->file])
            return ENIGMA_DROPPED;
        note_synced(file);
        return ENIGMA_OK;
    }
}

static bool grows(const struct image *image)
{
    uint32_t size = table_files(&image->table)->all[image->step.file].size;

    return image->step.kind == ENIGMA_CALL_WRITE && blocks_for(image->step.end) > blocks_for(size);
}

bool round_of_steps(const struct step *actual)
{
    const struct sybil_rules rules = {volume.room_blocks, volume_is_read_only(),
                                      volume.settings.random_sybils};
    struct image *callers[ENIGMA_MOST_IMAGES];
    uint32_t count = 0, slowest_us = 0;
    bool has_synced = false;

    for_each_image(each) {
        if (each->is_actual && actual)
            each->step = *actual;
        else if (!sybil_next(&each->sybil, table_files(&each->table), &rules, &each->step,
                             &volume.tally))
            continue;
        each->has_grown[each->step.file] |= grows(each);
        callers[count++] = each;
    }
    if (!count || volume.fault)
        return false;
    hand_over(callers, count);
    exchange();
    for_each_image(each) {
        if (!volume.fault && moves_data(each))
            volume_fail(settle_data(each, &slowest_us));
        if (!volume.fault && each->call)
            volume_fail(settle_files(each));
        has_synced |= each->call && each->step.kind == ENIGMA_CALL_SYNC;
        each->call = NULL;
    }
    gap.allowance_us += slowest_us;
    round_note_disk_use();
    if (has_synced) {
        card_pad(gap.start_us, gap.allowance_us);
        store_commit();
        gap.start_us = world_now_us();
    }
    return true;
}

static void note_all_synced(struct image *image)
{
    for (uint32_t number = 0; number < ENIGMA_MOST_FILES; number++) {
        const struct file *file = &table_files(&image->table)->all[number];
        struct files *files;

        if (!file->generation || (file->is_synced && file->synced_size == file->size))
            continue;
        if (image->has_grown[number])
            volume_fail(ENIGMA_DROPPED);
        else if ((files = table_change_files(&image->table)))
            note_synced(&files->all[number]);
        else
            volume_fail(ENIGMA_CARD_FAILED);
    }
}

// Even after a fault, Linux is told to unmount.
void round_of_all(enum enigma_call_kind kind)
{
    struct image *callers[ENIGMA_MOST_IMAGES];

    if (!volume.count || (volume.fault && kind != ENIGMA_CALL_UNMOUNT))
        return;
    for_each_image(each) {
        each->step = (struct step){.kind = kind, .count = volume.disk_blocks};
        callers[each - volume.images] = each;
    }
    round_end_gap();
    hand_over(callers, volume.count);
    exchange();
    gap.allowance_us = 0;
    for_each_image(each) {
        each->call = NULL;
        if (kind == ENIGMA_CALL_UNMOUNT && !volume.fault)
            note_all_synced(each);
    }
}

void round_start_gap(void)
{
    gap.start_us = world_now_us();
    gap.allowance_us = thinking_us();
}

void round_end_gap(void)
{
    card_pad(gap.start_us, gap.allowance_us);
    gap.allowance_us = 0;
}

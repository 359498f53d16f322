// SPDX-License-Identifier: Apache-2.0
#include "sybils.h"

#include <string.h>

#include "world.h"

static struct segment *segments[ENIGMA_MOST_SEGMENTS];
static uint32_t segment_count;

static struct segment *copy_of(const struct enigma_operation *operations, size_t count)
{
    struct segment *segment = world_allocate(sizeof(*segment) + count * sizeof(*operations));

    if (segment && (segment->count = count))
        memcpy(segment->operations, operations, count * sizeof(*operations));
    return segment;
}

enum enigma_status library_add(const struct enigma_operation *operations, size_t count)
{
    if (count > ENIGMA_SEGMENT_OPERATIONS)
        return ENIGMA_BAD_ARGUMENT;
    for (size_t n = 0; n < count; n++)
        if (operations[n].kind > ENIGMA_CALL_SYNC)
            return ENIGMA_BAD_ARGUMENT;
    if (segment_count == ENIGMA_MOST_SEGMENTS ||
        !(segments[segment_count] = copy_of(operations, count)))
        return ENIGMA_NO_ROOM;
    segment_count++;
    return ENIGMA_OK;
}

void library_renew(const struct enigma_operation *operations, size_t count)
{
    struct segment *fresh = segment_count ? copy_of(operations, count) : NULL;

    if (fresh) {
        struct segment **old = &segments[random_below(segment_count)];

        world_free(*old);
        *old = fresh;
    }
}

void library_clear(void)
{
    while (segment_count)
        world_free(segments[--segment_count]);
}

bool library_is_empty(void)
{
    return !segment_count;
}

void sybil_begin(struct sybil *sybil)
{
    *sybil = (struct sybil){.segment = segments[random_below(segment_count)]};
}

static struct enigma_operation made_up(const struct sybil_rules *rules)
{
    return (struct enigma_operation){
        .kind = rules->read_only || random_below(4) ? ENIGMA_CALL_READ : ENIGMA_CALL_WRITE,
        .file = random_below(ENIGMA_MOST_FILES),
        .offset = random_below(ENIGMA_MOST_DISK_BLOCKS) * ENIGMA_BLOCK_BYTES,
        .size = (1 + random_below(2)) * ENIGMA_BLOCK_BYTES,
    };
}

// A file that this image lacks becomes the next that it has, and bytes beyond the end move within.
static void fit(struct enigma_operation *operation, const struct files *files)
{
    uint32_t file = file_named(files, operation->file);

    if (operation->kind == ENIGMA_CALL_CREATE || operation->kind == ENIGMA_CALL_REMOVE)
        return;
    for (uint32_t n = 1; file == ENIGMA_MOST_FILES && n <= ENIGMA_MOST_FILES; n++)
        file = file_named(files, (operation->file + n) % ENIGMA_MOST_FILES);
    if (file == ENIGMA_MOST_FILES)
        return;

    uint32_t size = files->all[file].size, distance = operation->offset & ~ENIGMA_FROM_END(0);

    operation->file = file;
    if (distance > size)
        operation->offset =
            size ? distance / ENIGMA_BLOCK_BYTES % blocks_for(size) * ENIGMA_BLOCK_BYTES : 0;
}

// What cannot be made to fit is left out, as it would fail for the trustlet.
bool sybil_next(struct sybil *sybil, const struct files *files, const struct sybil_rules *rules,
                struct step *step, struct enigma_tally *tally)
{
    while (!steps_next(&sybil->steps, files, step)) {
        if (!sybil->segment || sybil->played == sybil->segment->count) {
            sybil->segment = NULL;
            return false;
        }

        struct enigma_operation operation = sybil->segment->operations[sybil->played++];

        if (rules->at_random)
            operation = made_up(rules);
        fit(&operation, files);
        tally->sybil_operations++;
        if ((rules->read_only && operation.kind != ENIGMA_CALL_READ) ||
            steps_start(&sybil->steps, files, &operation, rules->room_blocks))
            tally->sybil_omissions++;
    }
    return true;
}

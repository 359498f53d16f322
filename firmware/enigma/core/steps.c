// SPDX-License-Identifier: Apache-2.0
#include "steps.h"

#define BLOCK ENIGMA_BLOCK_BYTES

uint32_t file_named(const struct files *files, uint32_t file)
{
    if (file == ENIGMA_NEWEST)
        file = files->newest;
    return file < ENIGMA_MOST_FILES && files->all[file].generation ? file : ENIGMA_MOST_FILES;
}

static uint32_t blocks_in_use(const struct files *files)
{
    uint32_t blocks = 0;

    for (uint32_t file = 0; file < ENIGMA_MOST_FILES; file++)
        blocks += blocks_for(files->all[file].size);
    return blocks;
}

static enum enigma_status choose_file(struct step *whole, const struct files *files,
                                      uint32_t wanted)
{
    if (whole->kind != ENIGMA_CALL_CREATE) {
        whole->file = file_named(files, wanted);
        return whole->file < ENIGMA_MOST_FILES ? ENIGMA_OK : ENIGMA_NO_FILE;
    }
    if (!(whole->makes_newest = wanted == ENIGMA_NEWEST))
        return (whole->file = wanted) < ENIGMA_MOST_FILES ? ENIGMA_OK : ENIGMA_BAD_ARGUMENT;
    while (whole->file < ENIGMA_MOST_FILES && files->all[whole->file].generation)
        whole->file++;
    return whole->file < ENIGMA_MOST_FILES ? ENIGMA_OK : ENIGMA_NO_ROOM;
}

static enum enigma_status choose_bytes(struct step *whole, const struct files *files,
                                       const struct enigma_operation *operation,
                                       uint32_t room_blocks)
{
    uint32_t size = files->all[whole->file].size, offset = operation->offset;

    if (offset & ENIGMA_FROM_END(0))
        offset = size - (offset ^ ENIGMA_FROM_END(0));
    if (offset > size)
        return ENIGMA_BAD_ARGUMENT;

    uint64_t end = (uint64_t)offset + operation->size;

    if (end > size && whole->kind == ENIGMA_CALL_READ)
        end = size;
    if (end > size && blocks_in_use(files) + blocks_for(end) - blocks_for(size) > room_blocks)
        return ENIGMA_NO_ROOM;
    whole->offset = offset;
    whole->end = end;
    return ENIGMA_OK;
}

enum enigma_status steps_start(struct steps *steps, const struct files *files,
                               const struct enigma_operation *operation, uint32_t room_blocks)
{
    bool moves_bytes = operation->kind <= ENIGMA_CALL_WRITE;

    *steps = (struct steps){.whole.kind = operation->kind};

    enum enigma_status status = choose_file(&steps->whole, files, operation->file);

    if (status == ENIGMA_OK && moves_bytes)
        status = choose_bytes(&steps->whole, files, operation, room_blocks);
    if (status == ENIGMA_OK && (!moves_bytes || steps->whole.offset < steps->whole.end))
        steps->next = operation->kind == ENIGMA_CALL_WRITE ? STEPS_HEAD : STEPS_MAIN;
    return status;
}

static bool read_edge(struct step *step, uint32_t slot)
{
    *step = (struct step){ENIGMA_CALL_READ, step->file, step->start + slot, 1, slot, 0, 0, false};
    return true;
}

bool steps_next(struct steps *steps, const struct files *files, struct step *step)
{
    if (steps->next == STEPS_DONE)
        return false;
    *step = steps->whole;
    step->start = step->offset / BLOCK;
    if (step->end > (step->start + ENIGMA_CALL_BLOCKS) * BLOCK)
        step->end = (step->start + ENIGMA_CALL_BLOCKS) * BLOCK;
    step->count = blocks_for(step->end) - step->start;

    bool keeps_head = step->offset % BLOCK;
    bool keeps_tail = step->end % BLOCK && step->end < files->all[step->file].size &&
                      !(keeps_head && step->count == 1);

    if (steps->next == STEPS_HEAD && (steps->next = STEPS_TAIL, keeps_head))
        return read_edge(step, 0);
    if (steps->next == STEPS_TAIL && (steps->next = STEPS_MAIN, keeps_tail))
        return read_edge(step, step->count - 1);
    steps->whole.offset = step->end;
    if (step->end == steps->whole.end)
        steps->next = STEPS_DONE;
    else if (step->kind == ENIGMA_CALL_WRITE)
        steps->next = STEPS_HEAD;
    return true;
}

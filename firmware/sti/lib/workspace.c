// SPDX-License-Identifier: Apache-2.0
#include "workspace.h"

#include <stdlib.h>

#define CACHE_LINE 64
#define USUAL_TOKENS 128

/* With no base it only counts. */
struct carver {
    uint8_t *base;
    size_t used;
};

static void *carve(struct carver *carver, size_t size)
{
    void *start = carver->base ? carver->base + carver->used : NULL;
    carver->used += ROUND_UP(size, CACHE_LINE);
    return start;
}

/* Rows are padded by a line, or a column would fall into few sets of the cache. */
static struct rows carve_rows(struct carver *carver, size_t tokens, size_t columns)
{
    size_t stride = columns + CACHE_LINE / sizeof(float);
    return (struct rows){carve(carver, tokens * stride * sizeof(float)), stride};
}

static struct operand carve_operand(struct carver *carver, size_t tokens, size_t columns)
{
    struct operand operand = {.columns = columns};
    operand.rows = carve_rows(carver, tokens, columns);
    operand.group_stride = tokens * GROUP_COLUMNS + CACHE_LINE;
    operand.levels = carve(carver, columns / GROUP_COLUMNS * operand.group_stride);
    operand.scales = carve(carver, tokens * sizeof(float));
    operand.sums = carve(carver, tokens * sizeof(int32_t));
    return operand;
}

static size_t lay_out(struct workspace *space, const struct file_header *header, uint32_t workers)
{
    struct carver carver = {.base = space->memory};
    size_t tokens = space->capacity, head = header->hidden / header->heads;
    space->hidden = carve_operand(&carver, tokens, header->hidden);
    for (uint32_t shard = 0; shard < header->heads; shard++)
        space->inner[shard] = carve_operand(&carver, tokens, MAX(head, header->neurons));
    for (uint32_t worker = 0; worker < workers; worker++) {
        struct attention_space *attention = &space->attention[worker];
        attention->projected = carve_rows(&carver, tokens, 3 * head);
        attention->keys = carve(&carver, tokens * head * sizeof(float));
        attention->scores = carve_rows(&carver, tokens, tokens);
    }
    return carver.used;
}

enum sti_status workspace_fit(struct workspace *space, const struct file_header *header,
                              uint32_t workers, uint32_t tokens)
{
    uint32_t needed = ROUND_UP(tokens, DIMENSION_STEP);
    if (space->capacity >= needed && space->capacity <= MAX(needed, USUAL_TOKENS))
        return STI_OK;
    workspace_free(space);
    space->capacity = needed;
    space->memory = aligned_alloc(CACHE_LINE, lay_out(space, header, workers));
    if (!space->memory) {
        space->capacity = 0;
        return fail_for_memory();
    }
    lay_out(space, header, workers);
    return STI_OK;
}

void workspace_free(struct workspace *space)
{
    free(space->memory);
    space->memory = NULL;
    space->capacity = 0;
}

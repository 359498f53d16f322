// SPDX-License-Identifier: Apache-2.0
#include "weights.h"

#include <stdio.h>

uint32_t weights_preloaded(const struct sti_plan *plan, uint32_t layer)
{
    uint32_t below = layer * plan->width;
    return layer < plan->depth && plan->preloaded > below
               ? MIN(plan->preloaded - below, plan->width)
               : 0;
}

bool weights_lack(const struct layer_weights *weights, uint32_t shards)
{
    for (uint32_t shard = 0; shard < shards; shard++)
        for (int half = 0; half < HALVES; half++)
            if (!weights->shards[shard].blocks[half].bytes)
                return true;
    return false;
}

static enum sti_status load_half(struct shard_weights *weights, struct job *job,
                                 const struct model *model, const struct sti_plan *plan,
                                 uint32_t layer, uint32_t shard, enum half half)
{
    struct extent extent = model_shard(model, plan, layer, shard)[half];
    struct block *block = &weights->blocks[half];
    uint32_t bits = plan->bits[layer][shard];
    char name[80];
    snprintf(name, sizeof name, "shard %u of layer %u at %u bits", shard + 1, layer + 1, bits);
    TRY(job_load(job, extent, name, block));
    if (shard_parse_half(model->header, half, bits, block->bytes, extent.size,
                         weights->matrices[half]))
        return STI_OK;
    block_free(block);
    return fail_as_damaged(name);
}

enum sti_status weights_load(struct layer_weights *weights, struct job *job,
                             const struct model *model, const struct sti_plan *plan, uint32_t layer,
                             uint32_t shards)
{
    /* In the order of the file. */
    for (int half = 0; half < HALVES; half++)
        for (uint32_t shard = 0; shard < shards; shard++)
            if (!weights->shards[shard].blocks[half].bytes)
                TRY(load_half(&weights->shards[shard], job, model, plan, layer, shard, half));
    return STI_OK;
}

void weights_trim(struct layer_weights *weights, const struct model *model,
                  const struct sti_plan *plan, uint32_t layer)
{
    uint32_t preloaded = weights_preloaded(plan, layer);
    for (uint32_t shard = 0; shard < STI_MAX_SHARDS; shard++) {
        for (int half = 0; half < HALVES; half++) {
            struct block *block = &weights->shards[shard].blocks[half];
            if (shard >= preloaded ||
                block->offset != model_shard(model, plan, layer, shard)[half].offset)
                block_free(block);
        }
    }
}

void weights_free(struct layer_weights *weights)
{
    block_free(&weights->norms);
    for (uint32_t shard = 0; shard < STI_MAX_SHARDS; shard++)
        for (int half = 0; half < HALVES; half++)
            block_free(&weights->shards[shard].blocks[half]);
}

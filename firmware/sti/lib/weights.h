// SPDX-License-Identifier: Apache-2.0
/* What is in memory of one layer. */
#ifndef STI_WEIGHTS_H
#define STI_WEIGHTS_H

#include "../core/model.h"
#include "../core/shard.h"
#include "flash.h"

struct shard_weights {
    struct block blocks[HALVES];
    struct matrix matrices[HALVES][SUBLAYERS];
};

struct layer_weights {
    struct block norms;
    struct shard_weights shards[STI_MAX_SHARDS];
};

/* How many of the layer's shards the plan preloads. */
uint32_t weights_preloaded(const struct sti_plan *plan, uint32_t layer);

/* Whether anything of the first `shards` is still to be read. */
bool weights_lack(const struct layer_weights *weights, uint32_t shards);

/* Reads what is lacking of the first `shards`. */
enum sti_status weights_load(struct layer_weights *weights, struct job *job,
                             const struct model *model, const struct sti_plan *plan, uint32_t layer,
                             uint32_t shards);

/* Frees all shards but those that the plan preloads, at its fidelity and for its width. */
void weights_trim(struct layer_weights *weights, const struct model *model,
                  const struct sti_plan *plan, uint32_t layer);

void weights_free(struct layer_weights *weights);

#endif

// SPDX-License-Identifier: Apache-2.0
/* A shard file's index, once it is known to be sound. */
#ifndef STI_MODEL_H
#define STI_MODEL_H

#include "format.h"

struct model {
    const struct file_header *header;
    const struct layer_entry *entries;
    const float *importance;
};

/* From the file's first bytes, which may be fewer than a header. */
enum sti_status model_index_size(const void *start, size_t size, uint64_t file_bytes,
                                 uint32_t *index_bytes);

/* `index` holds as many bytes as model_index_size gave, and must outlive the model. */
enum sti_status model_parse(const void *index, struct model *model);

/* Their places in the header's lists, or -1. */
int model_width_index(const struct model *model, uint32_t width);
int model_fidelity(const struct model *model, uint32_t bits);

/* The width must be one of the file's. */
const struct layer_entry *model_entry(const struct model *model, uint32_t width, uint32_t layer);

/* The extents of both halves. The plan must have passed model_check_plan. */
const struct extent *model_shard(const struct model *model, const struct sti_plan *plan,
                                 uint32_t layer, uint32_t shard);

enum sti_status model_check_bits(const struct model *model, uint32_t bits);
enum sti_status model_check_plan(const struct model *model, const struct sti_plan *plan);

static inline uint32_t model_row_bytes(const struct model *model)
{
    return model->header->hidden * sizeof(float) + sizeof(uint32_t);
}

#endif

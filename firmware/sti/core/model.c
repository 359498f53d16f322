// SPDX-License-Identifier: Apache-2.0
#include "model.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_VOCABULARY (1u << 20)
#define MAX_INDEX_BYTES (4u << 20)
#define MIN_TOKENS 3

enum sti_status model_index_size(const void *start, size_t size, uint64_t file_bytes,
                                 uint32_t *index_bytes)
{
    const struct file_header *header = start;
    if (size < sizeof *header || memcmp(header->magic, FORMAT_MAGIC, sizeof header->magic))
        return fail(STI_BAD_FILE, "This is no shard file. Make one with 'boardyard sti prepare'.");
    if (header->version != FORMAT_VERSION)
        return fail(STI_BAD_FILE,
                    "The shard file is of version %u, and this program reads version %u. "
                    "Prepare it again, or use a later program.",
                    header->version, FORMAT_VERSION);
    if (header->file_bytes != file_bytes)
        return fail(STI_BAD_FILE,
                    "The shard file has %" PRIu64 " bytes, and should have %" PRIu64
                    ". Copy or prepare it again.",
                    file_bytes, header->file_bytes);
    *index_bytes = header->index_bytes;
    if (*index_bytes < sizeof *header || *index_bytes > MIN(file_bytes, MAX_INDEX_BYTES))
        return fail_as_damaged("its index");
    return STI_OK;
}

static bool within(uint32_t value, uint32_t least, uint32_t most)
{
    return value >= least && value <= most;
}

static bool is_dimension(uint32_t value)
{
    return within(value, DIMENSION_STEP, MAX_DIMENSION) && value % DIMENSION_STEP == 0;
}

static bool rises_to(const uint32_t *values, uint32_t count, uint32_t room, uint32_t last)
{
    if (!within(count, 1, room) || values[0] == 0 || values[count - 1] != last)
        return false;
    for (uint32_t n = 1; n < count; n++)
        if (values[n] <= values[n - 1])
            return false;
    return true;
}

static bool has_sound_shape(const struct file_header *header)
{
    uint32_t fidelities = header->fidelity_count;
    return within(header->layers, 1, STI_MAX_LAYERS) && within(header->heads, 1, STI_MAX_SHARDS) &&
           header->hidden % header->heads == 0 && is_dimension(header->hidden) &&
           is_dimension(header->hidden / header->heads) && is_dimension(header->neurons) &&
           within(header->labels, 2, STI_MAX_LABELS) && header->segments <= 2 &&
           within(header->vocabulary, 1, MAX_VOCABULARY) &&
           within(header->max_tokens, MIN_TOKENS, STI_MAX_TOKENS) &&
           header->dense_activation <= DENSE_TANH &&
           rises_to(header->widths, header->width_count, STI_MAX_SHARDS, header->heads) &&
           rises_to(header->bits, fidelities, STI_MAX_FIDELITIES, STI_FULL_BITS) &&
           (fidelities == 1 || (header->bits[0] >= 2 && header->bits[fidelities - 2] <= 6));
}

static bool holds(const struct file_header *header, uint64_t offset, uint64_t size)
{
    return size > 0 && offset % FORMAT_ALIGNMENT == 0 && offset <= header->file_bytes &&
           size <= header->file_bytes - offset;
}

static bool holds_any(const struct file_header *header, struct extent extent)
{
    return holds(header, extent.offset, extent.size);
}

static bool holds_floats(const struct file_header *header, struct extent extent, uint64_t count)
{
    return extent.size == count * sizeof(float) && holds_any(header, extent);
}

static bool has_sound_entry(const struct file_header *header, const struct layer_entry *entry,
                            uint32_t width)
{
    for (uint32_t fidelity = 0; fidelity < header->fidelity_count; fidelity++)
        for (uint32_t shard = 0; shard < width; shard++)
            for (int half = 0; half < HALVES; half++)
                if (!holds_any(header, entry->shards[fidelity][shard][half]))
                    return false;
    return holds_floats(header, entry->norms, 2 * NORM_VECTORS * header->hidden) &&
           holds_floats(header, entry->head, 1 + header->labels * (1 + header->hidden));
}

static bool has_sound_extents(const struct model *model)
{
    const struct file_header *header = model->header;
    for (uint32_t n = 0; n < header->width_count * header->layers; n++)
        if (!has_sound_entry(header, &model->entries[n], header->widths[n / header->layers]))
            return false;
    uint64_t row = model_row_bytes(model), hidden = header->hidden;
    return holds(header, header->words_offset, row * header->vocabulary) &&
           row * header->vocabulary <= UINT32_MAX &&
           holds(header, header->positions_offset, row * header->max_tokens) &&
           holds_any(header, header->tokenizer) && holds_any(header, header->label_names) &&
           holds_floats(header, header->embedding_norm, (2 + header->segments) * hidden) &&
           holds_floats(header, header->classifier, (hidden + header->labels) * (1 + hidden));
}

enum sti_status model_parse(const void *index, struct model *model)
{
    const struct file_header *header = index;
    size_t checked = header->index_bytes - offsetof(struct file_header, index_bytes);
    if (checksum(&header->index_bytes, checked) != header->checksum || !has_sound_shape(header))
        return fail_as_damaged("its index");
    size_t entries = header->width_count * header->layers;
    if (header->index_bytes != sizeof *header + entries * sizeof *model->entries +
                                   header->layers * header->heads * sizeof(float))
        return fail_as_damaged("its index");
    model->header = header;
    model->entries = (const struct layer_entry *)(header + 1);
    model->importance = (const float *)(model->entries + entries);
    return has_sound_extents(model) ? STI_OK : fail_as_damaged("its index");
}

static int place_of(uint32_t value, const uint32_t *values, uint32_t count)
{
    for (uint32_t n = 0; n < count; n++)
        if (values[n] == value)
            return n;
    return -1;
}

int model_width_index(const struct model *model, uint32_t width)
{
    return place_of(width, model->header->widths, model->header->width_count);
}

int model_fidelity(const struct model *model, uint32_t bits)
{
    return place_of(bits, model->header->bits, model->header->fidelity_count);
}

const struct layer_entry *model_entry(const struct model *model, uint32_t width, uint32_t layer)
{
    return &model->entries[model_width_index(model, width) * model->header->layers + layer];
}

const struct extent *model_shard(const struct model *model, const struct sti_plan *plan,
                                 uint32_t layer, uint32_t shard)
{
    int fidelity = model_fidelity(model, plan->bits[layer][shard]);
    return model_entry(model, plan->width, layer)->shards[fidelity][shard];
}

static enum sti_status check_among(uint32_t value, const uint32_t *values, uint32_t count,
                                   const char *what)
{
    if (place_of(value, values, count) >= 0)
        return STI_OK;
    char list[4 * STI_MAX_SHARDS + 1], *end = list;
    for (uint32_t n = 0; n < count; n++)
        end += sprintf(end, n ? ", %u" : "%u", values[n]);
    return fail(STI_BAD_INPUT, "The shard file was not prepared for %u %s. Give one of: %s.", value,
                what, list);
}

enum sti_status model_check_bits(const struct model *model, uint32_t bits)
{
    return check_among(bits, model->header->bits, model->header->fidelity_count, "bits");
}

enum sti_status model_check_plan(const struct model *model, const struct sti_plan *plan)
{
    const struct file_header *header = model->header;
    if (!within(plan->depth, 1, header->layers))
        return fail(STI_BAD_INPUT, "The plan has %u layers. Give 1 to %u.", plan->depth,
                    header->layers);
    TRY(check_among(plan->width, header->widths, header->width_count, "shards a layer"));
    for (uint32_t n = 0; n < plan->depth * plan->width; n++)
        TRY(model_check_bits(model, plan->bits[n / plan->width][n % plan->width]));
    return STI_OK;
}

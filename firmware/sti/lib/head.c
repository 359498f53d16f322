// SPDX-License-Identifier: Apache-2.0
/*
 * From the last hidden state to logits. The model's own classifier is as large as several shards
 * and suits only the whole model, so every other plan has a linear one that was fitted to it.
 */
#include "engine.h"

#include <math.h>
#include <string.h>

static bool is_whole_model(const struct file_header *header, const struct sti_plan *plan)
{
    for (uint32_t n = 0; n < plan->depth * plan->width; n++)
        if (plan->bits[n / plan->width][n % plan->width] != STI_FULL_BITS)
            return false;
    return plan->depth == header->layers && plan->width == header->heads;
}

enum sti_status head_adopt(struct sti *engine, struct job *job)
{
    const struct sti_plan *plan = &engine->plan;
    const struct model *model = &engine->model;
    engine->has_own_classifier = is_whole_model(model->header, plan);
    struct extent extent = engine->has_own_classifier
                               ? model->header->classifier
                               : model_entry(model, plan->width, plan->depth - 1)->head;
    if (engine->head.bytes && engine->head.offset == extent.offset)
        return STI_OK;
    block_free(&engine->head);
    return job_load(job, extent, "a classifier", &engine->head);
}

uint32_t head_inputs(const struct sti *engine, uint32_t tokens)
{
    const struct head *head = (const struct head *)engine->head.bytes;
    return !engine->has_own_classifier && head->pooling == POOL_MEAN ? tokens : 1;
}

/* `values` has a bias for each output, and then a row for each. Returns what follows those. */
static const float *apply_linear(const float *values, const float *in, uint32_t inputs, float *out,
                                 uint32_t outputs)
{
    const float *row = values + outputs;
    for (uint32_t n = 0; n < outputs; n++, row += inputs) {
        double sum = values[n];
        for (uint32_t column = 0; column < inputs; column++)
            sum += (double)row[column] * in[column];
        out[n] = sum;
    }
    return row;
}

void head_compute(const struct sti *engine, uint32_t tokens, float *logits)
{
    const struct file_header *header = engine->model.header;
    const float *values = ((const struct head *)engine->head.bytes)->values;
    uint32_t hidden = header->hidden, pooled = head_inputs(engine, tokens);
    float features[MAX_DIMENSION];
    if (engine->has_own_classifier) {
        values = apply_linear((const float *)engine->head.bytes, engine->space.hidden.rows.values,
                              hidden, features, hidden);
        for (uint32_t n = 0; n < hidden; n++)
            features[n] = header->dense_activation == DENSE_TANH ? (float)tanh(features[n])
                                                                 : fmaxf(features[n], 0);
    } else {
        memset(features, 0, hidden * sizeof *features);
        for (uint32_t token = 0; token < pooled; token++)
            engine->kernels->add(features, row_of(engine->space.hidden.rows, token), hidden);
        for (uint32_t n = 0; n < hidden; n++)
            features[n] /= pooled;
    }
    apply_linear(values, features, hidden, logits, header->labels);
}

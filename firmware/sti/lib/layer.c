// SPDX-License-Identifier: Apache-2.0
/*
 * One transformer layer. Each sublayer takes three steps, whose items threads share: shards read
 * the hidden state, slices of it take all shards' contributions, and tokens are normalised. No
 * number is summed by two threads, so their count changes no answer.
 */
#include "engine.h"

#include <math.h>
#include <string.h>

struct step {
    struct sti *engine;
    const struct layer_weights *weights;
    uint32_t width, tokens, outputs;
    enum sublayer sublayer;
};

static const float *norm_vector(const struct step *step, enum norm_vector vector)
{
    const float *vectors = (const float *)step->weights->norms.bytes;
    return vectors + (step->sublayer * NORM_VECTORS + vector) * step->engine->model.header->hidden;
}

static void project(const struct step *step, uint32_t shard, uint32_t tokens, struct rows out)
{
    const struct matrix *matrix =
        &step->weights->shards[shard].matrices[READING_HALF][step->sublayer];
    for (uint32_t token = 0; token < tokens; token++)
        memcpy(row_of(out, token), matrix->bias, matrix->rows * sizeof(float));
    struct product product = {matrix, 0, matrix->rows, &step->engine->space.hidden, tokens, out};
    kernels_multiply(step->engine->kernels, &product);
}

static void clear(struct rows rows, uint32_t tokens, uint32_t columns)
{
    for (uint32_t token = 0; token < tokens; token++)
        memset(row_of(rows, token), 0, columns * sizeof(float));
}

static struct float_matrix keys_in_panels(struct rows keys, uint32_t tokens, uint32_t head,
                                          float *panels)
{
    uint32_t rows = ROUND_UP(tokens, DIMENSION_STEP);
    memset(panels, 0, (size_t)rows * head * sizeof(float));
    for (uint32_t token = 0; token < tokens; token++) {
        float *to = panels + token / PANEL_ROWS * PANEL_ROWS * head + token % PANEL_ROWS;
        for (uint32_t column = 0; column < head; column++)
            to[column * PANEL_ROWS] = row_of(keys, token)[column];
    }
    return (struct float_matrix){panels, PANEL_ROWS * head, PANEL_ROWS, rows, head};
}

static void attend(void *context, uint32_t shard, uint32_t worker)
{
    const struct step *step = context;
    const struct kernels *kernels = step->engine->kernels;
    const struct file_header *header = step->engine->model.header;
    const struct attention_space *space = &step->engine->space.attention[worker];
    uint32_t head = header->hidden / header->heads, tokens = step->tokens, outputs = step->outputs;
    project(step, shard, tokens, space->projected);

    struct float_matrix keys =
        keys_in_panels(columns_from(space->projected, head), tokens, head, space->keys);
    clear(space->scores, outputs, keys.rows);
    kernels->multiply_floats(&keys, space->projected, outputs, space->scores);
    for (uint32_t token = 0; token < outputs; token++) {
        float *scores = row_of(space->scores, token);
        for (uint32_t padding = tokens; padding < keys.rows; padding++)
            scores[padding] = -INFINITY;
        kernels->softmax(scores, keys.rows, 1 / sqrtf(head));
    }

    struct operand *result = &step->engine->space.inner[shard];
    struct float_matrix values = {space->projected.values + 2 * head, PANEL_ROWS,
                                  space->projected.stride, head, tokens};
    result->columns = head;
    clear(result->rows, outputs, head);
    kernels->multiply_floats(&values, space->scores, outputs, result->rows);
    for (uint32_t token = 0; token < outputs; token++)
        kernels->quantise(result, token);
}

static void fire_neurons(void *context, uint32_t shard, uint32_t worker)
{
    (void)worker;
    const struct step *step = context;
    struct operand *result = &step->engine->space.inner[shard];
    result->columns = step->engine->model.header->neurons;
    project(step, shard, step->outputs, result->rows);
    for (uint32_t token = 0; token < step->outputs; token++) {
        step->engine->kernels->gelu(row_of(result->rows, token), result->columns);
        step->engine->kernels->quantise(result, token);
    }
}

/* Where one of the workers' equal parts of `total` starts. */
static uint32_t part_start(const struct step *step, uint32_t total, uint32_t part)
{
    return total * part / step->engine->workers;
}

static void write_back(void *context, uint32_t part, uint32_t worker)
{
    (void)worker;
    const struct step *step = context;
    const struct workspace *space = &step->engine->space;
    uint32_t slices = space->hidden.columns / DIMENSION_STEP;
    uint32_t first = part_start(step, slices, part) * DIMENSION_STEP;
    uint32_t end = part_start(step, slices, part + 1) * DIMENSION_STEP;
    for (uint32_t shard = 0; shard < step->width; shard++) {
        const struct matrix *matrices = step->weights->shards[shard].matrices[WRITING_HALF];
        struct product product = {&matrices[step->sublayer], first,         end,
                                  &space->inner[shard],      step->outputs, space->hidden.rows};
        kernels_multiply(step->engine->kernels, &product);
    }
}

static void normalise(void *context, uint32_t part, uint32_t worker)
{
    (void)worker;
    const struct step *step = context;
    const struct kernels *kernels = step->engine->kernels;
    const struct operand *hidden = &step->engine->space.hidden;
    uint32_t end = part_start(step, step->outputs, part + 1);
    for (uint32_t token = part_start(step, step->outputs, part); token < end; token++) {
        float *row = row_of(hidden->rows, token);
        kernels->add(row, norm_vector(step, OUTPUT_BIAS), hidden->columns);
        kernels->normalise(row, hidden->columns, norm_vector(step, NORM_GAIN),
                           norm_vector(step, NORM_BIAS), step->engine->model.header->norm_epsilon);
        kernels->quantise(hidden, token);
    }
}

void layer_compute(struct sti *engine, const struct layer_weights *weights, uint32_t width,
                   uint32_t tokens, uint32_t outputs)
{
    struct step step = {engine, weights, width, tokens, outputs, ATTENTION};
    for (; step.sublayer < SUBLAYERS; step.sublayer++) {
        pool_run(engine->pool, step.sublayer == ATTENTION ? attend : fire_neurons, &step, width);
        pool_run(engine->pool, write_back, &step, engine->workers);
        pool_run(engine->pool, normalise, &step, engine->workers);
    }
}

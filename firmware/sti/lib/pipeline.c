// SPDX-License-Identifier: Apache-2.0
/* An inference: one thread reads layers while the caller and its pool compute them. */
#include "engine.h"

#include "../core/budgets.h"
#include "clock.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct pipeline {
    struct sti *engine;
    struct sti_result *result;
    int64_t start_ns;
    bool lacking[STI_MAX_LAYERS];

    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t ready;     /* layers that can be computed */
    uint32_t in_flight; /* layers that are in memory only until they are computed */
    enum sti_status status;
    char error[ERROR_BYTES];
};

static bool passes_through(const struct sti_plan *plan, uint32_t layer)
{
    return !plan->serial && weights_preloaded(plan, layer) < plan->width;
}

static void end_job(struct pipeline *pipeline, const struct job *job, struct sti_span *span)
{
    if (!job->bytes)
        return;
    *span =
        (struct sti_span){job->start_ns - pipeline->start_ns, job_end(job) - pipeline->start_ns};
    pipeline->result->io_ns += span->end_ns - span->start_ns;
    pipeline->result->read_bytes += job->bytes;
}

static enum sti_status read_layer(struct pipeline *pipeline, uint32_t layer)
{
    struct sti *engine = pipeline->engine;
    const struct sti_plan *plan = &engine->plan;
    if (passes_through(plan, layer)) {
        pthread_mutex_lock(&pipeline->lock);
        while (pipeline->in_flight == LAYERS_IN_FLIGHT)
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
        pipeline->in_flight++;
        pthread_mutex_unlock(&pipeline->lock);
    }
    struct job job = job_begin(&engine->flash);
    TRY(weights_load(&engine->layers[layer], &job, &engine->model, plan, layer, plan->width));
    end_job(pipeline, &job, &pipeline->result->io[layer]);
    return STI_OK;
}

static void *read_layers(void *argument)
{
    struct pipeline *pipeline = argument;
    enum sti_status status = STI_OK;
    for (uint32_t layer = 0; layer < pipeline->engine->plan.depth && status == STI_OK; layer++) {
        status = pipeline->lacking[layer] ? read_layer(pipeline, layer) : STI_OK;
        pthread_mutex_lock(&pipeline->lock);
        pipeline->ready += status == STI_OK;
        pipeline->status = status;
        snprintf(pipeline->error, sizeof pipeline->error, "%s", sti_error());
        pthread_cond_broadcast(&pipeline->changed);
        pthread_mutex_unlock(&pipeline->lock);
    }
    return NULL;
}

/* False if the layer will never come. */
static bool await_layer(struct pipeline *pipeline, uint32_t layer)
{
    int64_t since_ns = now_ns();
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline->ready <= layer && pipeline->status == STI_OK)
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    bool is_ready = pipeline->ready > layer;
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->result->stall_ns += now_ns() - since_ns;
    return is_ready;
}

static void release_layer(struct pipeline *pipeline, uint32_t layer)
{
    struct sti *engine = pipeline->engine;
    weights_trim(&engine->layers[layer], &engine->model, &engine->plan, layer);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->in_flight -= passes_through(&engine->plan, layer);
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
}

static void compute_layers(struct pipeline *pipeline, const struct sti_tokens *tokens)
{
    struct sti *engine = pipeline->engine;
    const struct sti_plan *plan = &engine->plan;
    struct sti_result *result = pipeline->result;
    uint32_t last = plan->depth - 1, count = tokens->count;
    if (plan->serial && !await_layer(pipeline, last))
        return;
    for (uint32_t layer = 0; layer <= last; layer++) {
        if (pipeline->lacking[layer] && !await_layer(pipeline, layer))
            return;
        struct sti_span *span = &result->compute[layer];
        span->start_ns = now_ns() - pipeline->start_ns;
        if (layer == 0)
            embedding_normalise(engine, tokens);
        layer_compute(engine, &engine->layers[layer], plan->width, count,
                      layer == last ? head_inputs(engine, count) : count);
        if (layer == last)
            head_compute(engine, count, result->logits);
        if (pipeline->lacking[layer])
            release_layer(pipeline, layer);
        span->end_ns = now_ns() - pipeline->start_ns;
        result->compute_ns += span->end_ns - span->start_ns;
    }
}

static enum sti_status run(struct pipeline *pipeline, const struct sti_tokens *tokens)
{
    struct sti *engine = pipeline->engine;
    bool reads = false;
    for (uint32_t layer = 0; layer < engine->plan.depth; layer++)
        reads |= pipeline->lacking[layer] =
            weights_lack(&engine->layers[layer], engine->plan.width);
    pipeline->ready = reads ? 0 : engine->plan.depth;

    pthread_t reader;
    int error = reads ? pthread_create(&reader, NULL, read_layers, pipeline) : 0;
    if (error)
        return fail(STI_SYSTEM, "Cannot start a thread: %s.", strerror(error));
    compute_layers(pipeline, tokens);
    if (reads)
        pthread_join(reader, NULL);
    if (pipeline->status == STI_OK)
        return STI_OK;
    for (uint32_t layer = 0; layer < engine->plan.depth; layer++)
        weights_trim(&engine->layers[layer], &engine->model, &engine->plan, layer);
    return fail(pipeline->status, "%s", pipeline->error);
}

static enum sti_status choose_label(uint32_t labels, struct sti_result *result)
{
    for (uint32_t label = 0; label < labels; label++) {
        if (!isfinite(result->logits[label]))
            return fail(STI_BAD_FILE, "The model's answer is not a number. Prepare it again.");
        if (result->logits[label] > result->logits[result->label])
            result->label = label;
    }
    return STI_OK;
}

enum sti_status sti_classify(struct sti *engine, const struct sti_text *text,
                             struct sti_result *result)
{
    struct pipeline pipeline = {engine, result, now_ns(), .lock = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER};
    if (!engine->plan.depth)
        return fail(STI_BAD_INPUT, "There is no plan. Call sti_adopt first.");
    struct sti_tokens tokens;
    TRY(sti_tokenize(engine, text, &tokens));
    *result = (struct sti_result){.tokens = tokens.count, .truncated = tokens.truncated};

    struct job job = job_begin(&engine->flash);
    TRY(embedding_look_up(engine, &job, &tokens));
    end_job(&pipeline, &job, &result->embedding_io);
    result->stall_ns = result->io_ns;
    TRY(run(&pipeline, &tokens));
    result->latency_ns = now_ns() - pipeline.start_ns;
    return choose_label(engine->model.header->labels, result);
}

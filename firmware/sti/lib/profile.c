// SPDX-License-Identifier: Apache-2.0
/* Measures the device: reading embeddings and shards, and computing a layer. */
#include "engine.h"

#include "clock.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define MOST_TRIES 5
#define ENOUGH_NS 200000000
/* Sleeps overshoot and threads wake late, by about this much of any time. */
#define HEADROOM 1.03

struct trial {
    struct sti *engine;
    struct sti_tokens tokens;
    struct sti_plan plan;
    struct layer_weights weights;
    int64_t cpu_ns; /* of the calling thread, for each try of the last action */
};

static int compare_times(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* The median of a few tries, with headroom. */
static enum sti_status time_of(enum sti_status (*action)(struct trial *), struct trial *trial,
                               int64_t *time_ns)
{
    int64_t times_ns[MOST_TRIES], spent_ns = 0;
    int64_t cpu_before_ns = time_on(CLOCK_THREAD_CPUTIME_ID);
    size_t tries = 0;
    while (tries < MOST_TRIES && spent_ns < ENOUGH_NS) {
        int64_t start_ns = now_ns();
        TRY(action(trial));
        spent_ns += times_ns[tries++] = now_ns() - start_ns;
    }
    trial->cpu_ns = (time_on(CLOCK_THREAD_CPUTIME_ID) - cpu_before_ns) / (int64_t)tries;
    qsort(times_ns, tries, sizeof *times_ns, compare_times);
    *time_ns = times_ns[(tries - 1) / 2] * HEADROOM;
    return STI_OK;
}

static enum sti_status embed(struct trial *trial)
{
    struct job job = job_begin(&trial->engine->flash);
    TRY(embedding_look_up(trial->engine, &job, &trial->tokens));
    job_end(&job);
    embedding_normalise(trial->engine, &trial->tokens);
    return STI_OK;
}

static enum sti_status load(struct trial *trial, struct job *job)
{
    weights_trim(&trial->weights, &trial->engine->model, &trial->plan, 0);
    return weights_load(&trial->weights, job, &trial->engine->model, &trial->plan, 0,
                        trial->plan.width);
}

static enum sti_status read_layer(struct trial *trial)
{
    struct job job = job_begin(&trial->engine->flash);
    TRY(load(trial, &job));
    job_end(&job);
    return STI_OK;
}

static enum sti_status compute_layer(struct trial *trial)
{
    uint32_t count = trial->tokens.count;
    layer_compute(trial->engine, &trial->weights, trial->plan.width, count, count);
    return STI_OK;
}

static bool has_spare_core(const struct sti *engine)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) > (int)engine->workers;
}

static enum sti_status measure_reading(struct trial *trial, uint32_t fidelity,
                                       struct sti_profile *profile)
{
    double mib = 0;
    for (uint32_t shard = 0; shard < trial->plan.width; shard++)
        for (int half = 0; half < HALVES; half++)
            mib +=
                (double)model_shard(&trial->engine->model, &trial->plan, 0, shard)[half].size / MIB;
    int64_t read_ns;
    TRY(time_of(read_layer, trial, &read_ns));
    profile->read_ns_per_mib[fidelity] = read_ns / mib;
    if (!has_spare_core(trial->engine))
        profile->reader_cpu_ns_per_mib[fidelity] = trial->cpu_ns / mib;
    return STI_OK;
}

static enum sti_status measure(struct trial *trial, struct sti_profile *profile)
{
    const struct model *model = &trial->engine->model;
    const struct file_header *header = model->header;
    struct job unpaced = job_begin(&trial->engine->flash);
    TRY(time_of(embed, trial, &profile->embedding_ns));
    TRY(job_load(&unpaced, model->entries->norms, "a layer's norms", &trial->weights.norms));
    for (uint32_t width = 0; width < header->width_count; width++) {
        for (uint32_t fidelity = 0; fidelity < header->fidelity_count; fidelity++) {
            trial->plan = (struct sti_plan){.depth = 1, .width = header->widths[width]};
            memset(trial->plan.bits, header->bits[fidelity], sizeof trial->plan.bits);
            TRY(width == 0 ? measure_reading(trial, fidelity, profile) : load(trial, &unpaced));
            TRY(time_of(compute_layer, trial, &profile->layer_ns[width][fidelity]));
        }
    }
    return STI_OK;
}

static uint32_t seal_of(const struct sti *engine, const struct sti_profile *profile)
{
    const char *kernels = engine->kernels->name;
    uint32_t parts[] = {
        engine->model.header->checksum,
        checksum(kernels, strlen(kernels)),
        engine->workers,
        has_spare_core(engine),
        checksum(&engine->flash.mb_s, sizeof engine->flash.mb_s),
        checksum(&profile->tokens, sizeof *profile - offsetof(struct sti_profile, tokens)),
    };
    return checksum(parts, sizeof parts);
}

static uint32_t within_model(const struct sti *engine, uint32_t tokens)
{
    return MIN(MAX(tokens, 1), engine->model.header->max_tokens);
}

enum sti_status sti_measure(struct sti *engine, uint32_t tokens, struct sti_profile *profile)
{
    *profile = (struct sti_profile){.tokens = within_model(engine, tokens)};
    struct trial trial = {.engine = engine};
    trial.tokens.count = trial.tokens.second_at = profile->tokens;
    for (uint32_t token = 0; token < profile->tokens; token++)
        trial.tokens.ids[token] = token * engine->model.header->vocabulary / profile->tokens;

    /* Plans read the embeddings, even if the present one holds them. */
    struct block words = engine->words;
    engine->words = (struct block){0};
    enum sti_status status = measure(&trial, profile);
    engine->words = words;
    weights_free(&trial.weights);
    workspace_free(&engine->space);
    profile->seal = seal_of(engine, profile);
    return status;
}

bool sti_fits(const struct sti *engine, uint32_t tokens, const struct sti_profile *profile)
{
    return profile->tokens == within_model(engine, tokens) &&
           profile->seal == seal_of(engine, profile);
}

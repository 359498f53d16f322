// SPDX-License-Identifier: Apache-2.0
/* Making plans, and bringing memory into line with one. */
#include "engine.h"

#include "../core/planner.h"

enum sti_status sti_make_plan(const struct sti *engine, const struct sti_profile *profile,
                              const struct sti_goal *goal, struct sti_plan *plan)
{
    if (!profile)
        return fail(STI_BAD_INPUT, "Planning needs a profile. Call sti_measure first.");
    return planner_choose(&(struct planner){&engine->model, profile, goal}, plan);
}

enum sti_status sti_complete_plan(const struct sti *engine, const struct sti_profile *profile,
                                  const struct sti_goal *goal, struct sti_plan *plan)
{
    return planner_complete(&(struct planner){&engine->model, profile, goal}, plan);
}

static enum sti_status adopt_layer(struct sti *engine, struct job *job, uint32_t layer)
{
    struct layer_weights *weights = &engine->layers[layer];
    if (layer >= engine->plan.depth) {
        weights_free(weights);
        return STI_OK;
    }
    weights_trim(weights, &engine->model, &engine->plan, layer);
    struct extent norms = model_entry(&engine->model, engine->plan.width, layer)->norms;
    if (weights->norms.bytes && weights->norms.offset == norms.offset)
        return STI_OK;
    return job_load(job, norms, "a layer's norms", &weights->norms);
}

static enum sti_status adopt(struct sti *engine)
{
    struct job job = job_begin(&engine->flash);
    TRY(model_check_plan(&engine->model, &engine->plan));
    for (uint32_t layer = 0; layer < STI_MAX_LAYERS; layer++)
        TRY(adopt_layer(engine, &job, layer));
    TRY(head_adopt(engine, &job));
    TRY(embedding_adopt(engine, &job));
    job_end(&job);
    return STI_OK;
}

enum sti_status sti_adopt(struct sti *engine, const struct sti_plan *plan)
{
    engine->plan = *plan;
    enum sti_status status = adopt(engine);
    if (status != STI_OK)
        engine->plan.depth = 0;
    return status;
}

enum sti_status sti_fill(struct sti *engine)
{
    const struct sti_plan *plan = &engine->plan;
    struct job job = job_begin(&engine->flash);
    for (uint32_t layer = 0; layer < plan->depth; layer++)
        TRY(weights_load(&engine->layers[layer], &job, &engine->model, plan, layer,
                         weights_preloaded(plan, layer)));
    job_end(&job);
    return STI_OK;
}

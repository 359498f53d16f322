// SPDX-License-Identifier: Apache-2.0
#include "engine.h"

#include <string.h>

static enum sti_status verify(const struct sti *engine, struct layer_weights *weights)
{
    const struct model *model = &engine->model;
    const struct file_header *header = model->header;
    struct job job = job_begin(&engine->flash);
    TRY(embedding_verify(engine, &job));
    TRY(job_load(&job, header->classifier, "a classifier", &weights->norms));
    for (uint32_t n = 0; n < header->width_count * header->layers; n++) {
        TRY(job_load(&job, model->entries[n].head, "a classifier", &weights->norms));
        TRY(job_load(&job, model->entries[n].norms, "a layer's norms", &weights->norms));
        struct sti_plan plan = {.width = header->widths[n / header->layers]};
        for (uint32_t fidelity = 0; fidelity < header->fidelity_count; fidelity++) {
            memset(plan.bits, header->bits[fidelity], sizeof plan.bits);
            TRY(weights_load(weights, &job, model, &plan, n % header->layers, plan.width));
            weights_free(weights);
        }
    }
    return STI_OK;
}

enum sti_status sti_verify(struct sti *engine)
{
    struct layer_weights weights = {0};
    enum sti_status status = verify(engine, &weights);
    weights_free(&weights);
    return status;
}

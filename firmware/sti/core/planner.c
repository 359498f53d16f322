// SPDX-License-Identifier: Apache-2.0
#include "planner.h"

#include "budgets.h"

#include <math.h>
#include <string.h>

static uint64_t shard_bytes(const struct model *model, const struct sti_plan *plan, uint32_t layer,
                            uint32_t shard)
{
    const struct extent *halves = model_shard(model, plan, layer, shard);
    return (uint64_t)halves[READING_HALF].size + halves[WRITING_HALF].size;
}

/* The buffer takes shards from the bottom layer up, since those are needed first. */
static void fill_buffer(const struct planner *planner, struct sti_plan *plan)
{
    const struct sti_goal *goal = planner->goal;
    uint64_t room = goal->method == STI_ELASTIC       ? goal->buffer_bytes
                    : goal->method == STI_PRELOAD_ALL ? UINT64_MAX
                                                      : 0;
    plan->buffer_bytes = 0;
    for (plan->preloaded = 0; plan->preloaded < plan->depth * plan->width; plan->preloaded++) {
        uint32_t layer = plan->preloaded / plan->width, shard = plan->preloaded % plan->width;
        uint64_t bytes = shard_bytes(planner->model, plan, layer, shard);
        if (bytes > room - plan->buffer_bytes)
            return;
        plan->buffer_bytes += bytes;
    }
}

/* Adds a layer's times to the workload, and returns the bytes that it streams. */
static uint64_t cost_layer(const struct planner *planner, const struct sti_plan *plan,
                           uint32_t layer, struct workload *work)
{
    static const struct sti_profile timeless;
    const struct sti_profile *profile = planner->profile ? planner->profile : &timeless;
    const int64_t *layer_ns = profile->layer_ns[model_width_index(planner->model, plan->width)];
    uint64_t streamed = 0;
    double io_ns = 0, compute_ns = 0, reader_ns = 0;
    for (uint32_t shard = 0; shard < plan->width; shard++) {
        int fidelity = model_fidelity(planner->model, plan->bits[layer][shard]);
        compute_ns += layer_ns[fidelity];
        if (layer * plan->width + shard < plan->preloaded)
            continue;
        uint64_t bytes = shard_bytes(planner->model, plan, layer, shard);
        streamed += bytes;
        io_ns += (double)bytes * profile->read_ns_per_mib[fidelity] / MIB;
        reader_ns += (double)bytes * profile->reader_cpu_ns_per_mib[fidelity] / MIB;
    }
    work->io_ns[layer] = ceil(io_ns);
    work->compute_ns[layer] = ceil(compute_ns / plan->width + (plan->serial ? 0 : reader_ns));
    work->lead_ns = profile->embedding_ns;
    return streamed;
}

/* Whether the plan is accepted. */
static bool forecast(const struct planner *planner, struct sti_plan *plan)
{
    const struct sti_goal *goal = planner->goal;
    plan->serial = goal->method == STI_LOAD_THEN_EXECUTE;
    fill_buffer(planner, plan);

    struct workload work = {.layers = plan->depth, .serial = plan->serial};
    uint64_t bytes[STI_MAX_LAYERS], in_flight = 0;
    plan->streamed_bytes = plan->working_bytes = 0;
    for (uint32_t layer = 0; layer < plan->depth; layer++) {
        bytes[layer] = cost_layer(planner, plan, layer, &work);
        plan->streamed_bytes += bytes[layer];
        in_flight += bytes[layer];
        if (!plan->serial && layer >= LAYERS_IN_FLIGHT)
            in_flight -= bytes[layer - LAYERS_IN_FLIGHT];
        plan->working_bytes = MAX(plan->working_bytes, in_flight);
    }

    plan->predicted_ns = budgets_account(&work, goal->deadline_ns, plan->budgets_ns);
    plan->meets_deadline = true;
    for (uint32_t layer = 0; layer < plan->depth; layer++)
        plan->meets_deadline &= plan->budgets_ns[layer] >= 0;
    bool is_limited = goal->method == STI_ELASTIC && goal->working_bytes;
    return plan->meets_deadline && (!is_limited || plan->working_bytes <= goal->working_bytes);
}

/*
 * The first stage: a submodel, and the same bits for all its shards. Accuracy does not rise
 * steadily with size, so this goes by what was measured. False if none is accepted, and then the
 * plan is the quickest.
 */
static bool choose_submodel(const struct planner *planner, struct sti_plan *best)
{
    const struct file_header *header = planner->model->header;
    bool found = false;
    float least_divergence = 0;
    *best = (struct sti_plan){.predicted_ns = INT64_MAX};
    for (uint32_t n = 0; n < header->width_count * header->layers; n++) {
        for (uint32_t fidelity = 0; fidelity < header->fidelity_count; fidelity++) {
            uint32_t bits = header->bits[fidelity];
            if (planner->goal->method != STI_ELASTIC && bits != planner->goal->bits)
                continue;
            struct sti_plan plan = {.depth = n % header->layers + 1,
                                    .width = header->widths[n / header->layers]};
            memset(plan.bits, bits, sizeof plan.bits);
            float divergence = planner->model->entries[n].quality[fidelity].divergence;
            if (forecast(planner, &plan) && (!found || divergence < least_divergence)) {
                *best = plan;
                least_divergence = divergence;
                found = true;
            } else if (!found && plan.predicted_ns < best->predicted_ns) {
                *best = plan;
            }
        }
    }
    return found;
}

/* The error removed for each bit that is spent. Another bit quarters the squared error. */
static double worth(float importance, uint32_t bits, uint32_t more_bits)
{
    return importance * (pow(0.25, bits) - pow(0.25, more_bits)) / (more_bits - bits);
}

/* The second stage: spends what is left of the budgets on the shards that matter most. */
static void raise_fidelities(const struct planner *planner, struct sti_plan *plan)
{
    const struct model *model = planner->model;
    bool refused[STI_MAX_LAYERS][STI_MAX_SHARDS] = {0};
    for (;;) {
        double best = -1;
        uint32_t layer = 0, shard = 0, more_bits = 0;
        for (uint32_t n = 0; n < plan->depth * plan->width; n++) {
            uint32_t l = n / plan->width, s = n % plan->width, bits = plan->bits[l][s];
            if (refused[l][s] || bits == STI_FULL_BITS)
                continue;
            uint32_t next = model->header->bits[model_fidelity(model, bits) + 1];
            double value = worth(model->importance[l * model->header->heads + s], bits, next);
            if (value > best)
                best = value, layer = l, shard = s, more_bits = next;
        }
        if (!more_bits)
            return;
        struct sti_plan raised = *plan;
        raised.bits[layer][shard] = more_bits;
        if (forecast(planner, &raised))
            *plan = raised;
        else
            refused[layer][shard] = true;
    }
}

static enum sti_status check_goal(const struct sti_goal *goal)
{
    if (goal->deadline_ns <= 0)
        return fail(STI_BAD_INPUT, "The deadline has passed already. Give one above 0.");
    if (goal->method > STI_PRELOAD_ALL)
        return fail(STI_BAD_INPUT, "There is no such method. Give one of enum sti_method.");
    return STI_OK;
}

enum sti_status planner_choose(const struct planner *planner, struct sti_plan *plan)
{
    const struct sti_goal *goal = planner->goal;
    TRY(check_goal(goal));
    if (goal->method != STI_ELASTIC)
        TRY(model_check_bits(planner->model, goal->bits));
    if (choose_submodel(planner, plan)) {
        if (goal->method == STI_ELASTIC)
            raise_fidelities(planner, plan);
    } else if (plan->meets_deadline) {
        return fail(STI_BAD_INPUT,
                    "No plan keeps the deadline in so little working memory. Allow %.2f MiB.",
                    ceil(100.0 * plan->working_bytes / MIB) / 100);
    }
    return STI_OK;
}

enum sti_status planner_complete(const struct planner *planner, struct sti_plan *plan)
{
    TRY(check_goal(planner->goal));
    TRY(model_check_plan(planner->model, plan));
    forecast(planner, plan);
    return STI_OK;
}

// SPDX-License-Identifier: Apache-2.0
// A pipeline, as the primitives that carry it out.
#pragma once

#include <stdbool.h>
#include <streambox/calls.h>

#define PLAN_MOST_STEPS 64

// Each window's share of each batch goes through the first `each_count` steps. Those parts are
// gathered into one, or before a join into one for each stream, which goes through the other steps.
struct plan {
    uint32_t streams;
    uint32_t window_ms;
    enum sbt_op gather; // SBT_MERGE or SBT_CONCAT
    uint32_t each_count;
    uint32_t resume_at; // the step at which what has been gathered goes on, perhaps one of those
    uint32_t step_count;
    struct sbt_step steps[PLAN_MOST_STEPS];
};

// Such as "segment 1000, key_by 0, sort, top_k 3, merge 1", where a merged part goes back by one
// step. Returns NULL, or what is wrong.
const char *plan_parse(struct plan *plan, const char *text, uint32_t streams);

const char *op_name(enum sbt_op op);

// Egress comes after the last.
static inline struct sbt_step plan_step(const struct plan *plan, uint32_t number)
{
    return number < plan->step_count ? plan->steps[number] : (struct sbt_step){.op = SBT_EGRESS};
}

static inline bool plan_joins(const struct plan *plan)
{
    return plan->each_count < plan->step_count && plan->steps[plan->each_count].op == SBT_JOIN;
}

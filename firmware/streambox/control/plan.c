// SPDX-License-Identifier: Apache-2.0
#include "plan.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int arguments;
} ops[SBT_OPS] = {
    [SBT_INGEST] = {"ingest", 0},
    [SBT_EGRESS] = {"egress", 0},
    [SBT_FLUSH] = {"flush", 0},
    [SBT_FINISH] = {"finish", 0},
    [SBT_SEGMENT] = {"segment", 1},
    [SBT_FILTER_BAND] = {"filter_band", 3},
    [SBT_KEY_BY] = {"key_by", 1},
    [SBT_SORT] = {"sort", 0},
    [SBT_MERGE] = {"merge", 1},
    [SBT_CONCAT] = {"concat", 0},
    [SBT_COUNT] = {"count", 0},
    [SBT_SUM] = {"sum", 0},
    [SBT_SUM_COUNT] = {"sum_count", 0},
    [SBT_TOP_K] = {"top_k", 1},
    [SBT_UNIQUE] = {"unique", 0},
    [SBT_MEDIAN] = {"median", 0},
    [SBT_JOIN] = {"join", 0},
    [SBT_AVERAGE] = {"average", 0},
    [SBT_COUNTS] = {"counts", 0},
    [SBT_ABOVE_MEAN] = {"above_mean", 0},
    [SBT_DROP_SUBKEY] = {"drop_subkey", 0},
    [SBT_LARGEST] = {"largest", 0},
};

const char *op_name(enum sbt_op op)
{
    return ops[op].name;
}

// Moves `text` to the next step.
static const char *parse_step(struct sbt_step *step, const char **text)
{
    const char *name = *text + strspn(*text, " ");
    size_t length = strcspn(name, " ,");

    *step = (struct sbt_step){.op = SBT_SEGMENT};
    while (strlen(ops[step->op].name) != length || memcmp(ops[step->op].name, name, length))
        if (++step->op == SBT_OPS)
            return "names a primitive that does not exist";
    *text = name + length;
    for (int n = 0; n < ops[step->op].arguments; n++) {
        char *end;
        long long value = strtoll(*text, &end, 10);

        if (end == *text || value < INT32_MIN || value > INT32_MAX)
            return "lacks an argument, or has one that does not fit 32 bits";
        step->arguments[n] = value;
        *text = end;
    }
    *text += strspn(*text, " ");
    if (**text && *(*text)++ != ',')
        return "has too many arguments, or lacks a comma";
    return NULL;
}

static const char *add_step(struct plan *plan, const struct sbt_step *step)
{
    if (step->op == SBT_SEGMENT)
        return "segments twice";
    if (step->op == SBT_MERGE || step->op == SBT_CONCAT) {
        if (plan->gather)
            return "gathers twice";
        if ((uint32_t)step->arguments[0] > plan->step_count)
            return "goes back before its first step";
        plan->gather = step->op;
        plan->resume_at = plan->step_count - step->arguments[0];
        plan->each_count = plan->step_count;
        return NULL;
    }
    if (step->op == SBT_JOIN &&
        (plan->streams != 2 || !plan->gather || plan->step_count != plan->each_count))
        return "may only join two streams, straight after it gathers";
    if (plan->step_count == PLAN_MOST_STEPS)
        return "has more than 64 steps";
    plan->steps[plan->step_count++] = *step;
    return NULL;
}

const char *plan_parse(struct plan *plan, const char *text, uint32_t streams)
{
    struct sbt_step step;
    const char *fault = parse_step(&step, &text);

    if (!fault && (step.op != SBT_SEGMENT || step.arguments[0] <= 0))
        fault = "must start with `segment` and a window's milliseconds";
    *plan = (struct plan){.streams = streams, .window_ms = step.arguments[0]};
    while (!fault && *text)
        if (!(fault = parse_step(&step, &text)))
            fault = add_step(plan, &step);
    return fault || plan->gather ? fault : "must gather, with `merge` or `concat`";
}

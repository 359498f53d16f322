// SPDX-License-Identifier: Apache-2.0
#include "flow.h"

#include <stdlib.h>
#include <string.h>

#include "../linux/failure.h"

void flow_init(struct flow *flow, const struct plan *plan, bool by_generation)
{
    *flow = (struct flow){.plan = plan, .by_generation = by_generation};
    TAILQ_INIT(&flow->tasks);
    TAILQ_INIT(&flow->windows);
}

uint32_t flow_watermark(const struct flow *flow)
{
    uint32_t least = SBT_END_OF_TIME;

    for (uint32_t stream = 0; stream < flow->plan->streams; stream++)
        if (flow->watermarks[stream] < least)
            least = flow->watermarks[stream];
    return least;
}

static bool ends_by(const struct flow *flow, const struct window *window, uint32_t watermark)
{
    return watermark == SBT_END_OF_TIME ||
           (window->number + 1ull) * flow->plan->window_ms <= watermark;
}

static struct window *window_numbered(struct flow *flow, uint32_t number)
{
    struct window *window;

    TAILQ_FOREACH(window, &flow->windows, link)
        if (window->number == number && !window->is_whole)
            return window;
    window = allocate(sizeof(*window));
    window->number = number;
    window->closed_us = ends_by(flow, window, flow_watermark(flow)) ? flow->watermark_us : 0;
    for (uint32_t side = 0; side < SBT_STREAMS; side++)
        STAILQ_INIT(&window->sides[side].parts);
    TAILQ_INSERT_TAIL(&flow->windows, window, link);
    return window;
}

static struct side *side_of(const struct flow *flow, struct window *window, uint32_t stream)
{
    return &window->sides[plan_joins(flow->plan) ? stream : 0];
}

static struct task *add_task(struct flow *flow, struct task wanted, uint64_t input)
{
    struct task *task = allocate(sizeof(*task));

    *task = wanted;
    task->input_count = input != 0;
    task->inputs[0] = input;
    if (task->window)
        task->window->task_count++;
    TAILQ_INSERT_TAIL(&flow->tasks, task, link);
    return task;
}

static void take_parts(struct task *task, struct side *side, uint32_t most)
{
    for (; most && side->count; most--, side->count--) {
        struct part *part = STAILQ_FIRST(&side->parts);

        STAILQ_REMOVE_HEAD(&side->parts, link);
        task->inputs[task->input_count++] = part->reference;
        free(part);
    }
}

// The part has been through `step` steps.
static void advance_part(struct flow *flow, struct window *window, uint32_t stream, uint32_t step,
                         uint64_t reference)
{
    struct side *side = side_of(flow, window, stream);

    if (step < flow->plan->each_count) {
        add_task(
            flow,
            (struct task){.stage = STAGE_PART, .step = step, .stream = stream, .window = window},
            reference);
        return;
    }

    struct part *part = allocate(sizeof(*part));

    side->newest = part->reference = reference;
    side->count++;
    STAILQ_INSERT_TAIL(&side->parts, part, link);
}

static struct task *advance_whole(struct flow *flow, struct window *window, uint32_t step,
                                  uint64_t reference)
{
    enum stage stage = step < flow->plan->step_count ? STAGE_WHOLE : STAGE_EGRESS;

    window->is_whole = true;
    return add_task(flow, (struct task){.stage = stage, .step = step, .window = window}, reference);
}

// While a window is open, parts are gathered only to bound their number.
static void gather(struct flow *flow, struct window *window, bool is_closed)
{
    uint32_t at_once = flow->plan->gather == SBT_MERGE ? 2 : SBT_MOST_INPUTS;

    for (uint32_t stream = 0; stream < SBT_STREAMS; stream++) {
        struct task wanted = {.stage = STAGE_GATHER, .stream = stream, .window = window};

        while (window->sides[stream].count >= (is_closed ? 2 : SBT_MOST_INPUTS))
            take_parts(add_task(flow, wanted, 0), &window->sides[stream], at_once);
    }
    if (is_closed && !window->task_count) {
        struct task *task = advance_whole(flow, window, flow->plan->each_count, 0);

        for (uint32_t stream = 0; stream < SBT_STREAMS; stream++)
            take_parts(task, &window->sides[stream], 1);
    }
}

static void gather_what_is_due(struct flow *flow)
{
    uint32_t settled = flow_watermark(flow);
    struct window *window;
    struct task *task;

    TAILQ_FOREACH(task, &flow->tasks, link)
        if (task->stage == STAGE_SEGMENT && task->watermark < settled)
            settled = task->watermark;
    TAILQ_FOREACH(window, &flow->windows, link)
        if (!window->is_whole)
            gather(flow, window, ends_by(flow, window, settled));
}

void flow_add_batch(struct flow *flow, uint32_t stream, uint64_t reference)
{
    add_task(
        flow,
        (struct task){.stage = STAGE_SEGMENT, .stream = stream, .watermark = flow_watermark(flow)},
        reference);
}

void flow_add_watermark(struct flow *flow, uint32_t stream, uint32_t watermark, int64_t now_us)
{
    struct window *window;

    flow->watermarks[stream] = watermark;
    flow->watermark_us = now_us;
    TAILQ_FOREACH(window, &flow->windows, link)
        if (!window->closed_us && ends_by(flow, window, flow_watermark(flow)))
            window->closed_us = now_us;
    gather_what_is_due(flow);
}

static struct step step_of(const struct flow *flow, const struct task *task)
{
    switch (task->stage) {
    case STAGE_SEGMENT:
        return (struct step){SBT_SEGMENT, {flow->plan->window_ms}};
    case STAGE_GATHER:
        return (struct step){.op = flow->plan->gather};
    case STAGE_EGRESS:
        return (struct step){.op = SBT_EGRESS};
    default:
        return flow->plan->steps[task->step];
    }
}

// Parts are gathered in the order in which they were made. All else is consumed at once, by
// whichever thread is free.
static void add_hint(const struct flow *flow, const struct task *task, struct sbt_request *request)
{
    bool makes_a_part = task->stage == STAGE_GATHER ||
                        (task->stage == STAGE_PART && task->step + 1 == flow->plan->each_count);

    if (flow->by_generation) {
        request->hint = SBT_AFTER;
        request->after = flow->newest_of[request->op];
    } else if (makes_a_part) {
        request->hint = SBT_AFTER;
        request->after = side_of(flow, task->window, task->stream)->newest;
    }
}

struct task *flow_next(struct flow *flow, struct sbt_request *request)
{
    struct task *task, *chosen = NULL;

    TAILQ_FOREACH(task, &flow->tasks, link)
        if (!task->is_running && !task->lacks_memory && (!chosen || task->stage < chosen->stage))
            chosen = task;
    if (!chosen)
        return NULL;

    struct step step = step_of(flow, chosen);

    *request = (struct sbt_request){.op = step.op, .input_count = chosen->input_count};
    memcpy(request->inputs, chosen->inputs, sizeof(request->inputs));
    memcpy(request->arguments, step.arguments, sizeof(request->arguments));
    add_hint(flow, chosen, request);
    return chosen;
}

static void spread_segments(struct flow *flow, const struct task *task,
                            const struct sbt_reply *reply)
{
    for (const struct sbt_output *each = reply->outputs;
         each < reply->outputs + reply->output_count; each++) {
        if (each->window == SBT_UNSEGMENTED)
            add_task(flow, *task, each->reference)->is_running = false;
        else
            advance_part(flow, window_numbered(flow, each->window), task->stream, 0,
                         each->reference);
    }
}

void flow_complete(struct flow *flow, struct task *task, const struct sbt_reply *reply)
{
    struct window *window = task->window;
    uint64_t output = reply->outputs[0].reference;

    TAILQ_REMOVE(&flow->tasks, task, link);
    flow->newest_of[step_of(flow, task).op] = output;
    if (window)
        window->task_count--;
    switch (task->stage) {
    case STAGE_SEGMENT:
        spread_segments(flow, task, reply);
        break;
    case STAGE_PART:
        advance_part(flow, window, task->stream, task->step + 1, output);
        break;
    case STAGE_GATHER:
        advance_part(flow, window, task->stream, flow->plan->each_count, output);
        break;
    case STAGE_WHOLE:
        advance_whole(flow, window, task->step + 1, output);
        break;
    case STAGE_EGRESS:
        TAILQ_REMOVE(&flow->windows, window, link);
        free(window);
        break;
    }
    free(task);
    gather_what_is_due(flow);
}

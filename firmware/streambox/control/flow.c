// SPDX-License-Identifier: Apache-2.0
#include "flow.h"

#include <stdlib.h>
#include <string.h>

#include "../linux/failure.h"

void flow_init(struct flow *flow, const struct plan *plan, struct flow_options options)
{
    *flow = (struct flow){.plan = plan, .options = options};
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

    flow->newest_part[side - window->sides] = side->newest = part->reference = reference;
    side->count++;
    STAILQ_INSERT_TAIL(&side->parts, part, link);
}

static struct task *advance_whole(struct flow *flow, struct window *window, uint32_t step,
                                  uint64_t reference)
{
    window->is_whole = true;
    return add_task(flow, (struct task){.stage = STAGE_WHOLE, .step = step, .window = window},
                    reference);
}

// While a window is open, parts are gathered only to bound their number.
static void gather(struct flow *flow, struct window *window, bool is_closed)
{
    uint32_t at_once = flow->plan->gather == SBT_MERGE ? 2 : SBT_MOST_INPUTS;
    uint32_t count = window->sides[0].count;

    window->is_whole = is_closed && !window->task_count && !plan_joins(flow->plan) && count > 1 &&
                       count <= at_once;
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

static struct sbt_step step_of(const struct flow *flow, const struct task *task)
{
    switch (task->stage) {
    case STAGE_SEGMENT:
        return (struct sbt_step){SBT_SEGMENT, {flow->plan->window_ms}};
    case STAGE_GATHER:
        return (struct sbt_step){.op = flow->plan->gather};
    default:
        return plan_step(flow->plan, task->step);
    }
}

// Adds as many of the plan's steps from `first` to before `end` as may follow. True if all may.
static bool add_followers(const struct flow *flow, struct sbt_request *request, uint32_t first,
                          uint32_t end)
{
    for (; first < end && request->follower_count < flow->options.most_followers; first++)
        request->followers[request->follower_count++] = plan_step(flow->plan, first);
    return first == end;
}

// Parts are gathered in the order in which they were made, and so make a chain. All else is
// consumed at once, by whichever thread is free.
static void add_hint(const struct flow *flow, struct sbt_request *request, bool makes_a_part,
                     uint64_t newest_part)
{
    request->hint = flow->options.by_generation || makes_a_part ? SBT_AFTER : SBT_IN_PARALLEL;
    request->after = flow->options.by_generation ? flow->newest_of[request->op] : newest_part;
}

// A batch's window is not yet known, but is most likely that of the last.
static void follow_segment(const struct flow *flow, struct sbt_request *request, uint32_t stream)
{
    uint32_t each_count = flow->plan->each_count;

    add_hint(flow, request, each_count && add_followers(flow, request, 0, each_count),
             flow->newest_part[plan_joins(flow->plan) && stream]);
}

struct sbt_request flow_ingest(const struct flow *flow, const struct sbt_frame *frame)
{
    struct sbt_request request = {.op = SBT_INGEST, .frame = *frame};

    if (frame->fields && flow->options.most_followers) {
        request.followers[request.follower_count++] =
            step_of(flow, &(struct task){.stage = STAGE_SEGMENT});
        follow_segment(flow, &request, frame->stream);
    }
    return request;
}

static uint32_t step_after(const struct flow *flow, const struct task *task)
{
    return task->stage == STAGE_GATHER ? flow->plan->resume_at : task->step + 1;
}

static void complete_request(const struct flow *flow, const struct task *task,
                             struct sbt_request *request)
{
    const struct plan *plan = flow->plan;
    bool makes_a_part = false;

    if (task->stage == STAGE_SEGMENT) {
        follow_segment(flow, request, task->stream);
        return;
    }
    if (task->window->is_whole)
        add_followers(flow, request, step_after(flow, task), plan->step_count + 1);
    else
        makes_a_part = add_followers(flow, request, step_after(flow, task), plan->each_count);
    add_hint(flow, request, makes_a_part, side_of(flow, task->window, task->stream)->newest);
}

struct task *flow_next(struct flow *flow, struct sbt_request *request)
{
    struct task *task, *chosen = NULL;

    TAILQ_FOREACH(task, &flow->tasks, link)
        if (!task->is_running && !task->lacks_memory && (!chosen || task->stage < chosen->stage))
            chosen = task;
    if (!chosen)
        return NULL;

    struct sbt_step step = step_of(flow, chosen);

    *request = (struct sbt_request){.op = step.op, .input_count = chosen->input_count};
    memcpy(request->inputs, chosen->inputs, sizeof(request->inputs));
    memcpy(request->arguments, step.arguments, sizeof(request->arguments));
    complete_request(flow, chosen, request);
    return chosen;
}

// `leading` is how many of the followers came before the plan's first step.
static void spread(struct flow *flow, struct task batch, const struct sbt_reply *reply,
                   uint32_t leading)
{
    for (uint32_t n = 0; n < reply->output_count; n++) {
        const struct sbt_output *each = &reply->outputs[n];

        if (each->window == SBT_UNSEGMENTED)
            add_task(flow, batch, each->reference);
        else
            advance_part(flow, window_numbered(flow, each->window), batch.stream,
                         each->followers_done - leading, each->reference);
    }
}

void flow_add_batch(struct flow *flow, uint32_t stream, const struct sbt_reply *reply)
{
    struct task batch = {
        .stage = STAGE_SEGMENT, .stream = stream, .watermark = flow_watermark(flow)};

    spread(flow, batch, reply, 1);
    gather_what_is_due(flow);
}

bool flow_ends_window(const struct flow *flow, const struct task *task,
                      const struct sbt_reply *reply)
{
    return step_after(flow, task) + reply->outputs[0].followers_done > flow->plan->step_count &&
           task->window && task->window->is_whole;
}

void flow_complete(struct flow *flow, struct task *task, const struct sbt_reply *reply)
{
    struct window *window = task->window;
    const struct sbt_output *output = reply->outputs;
    uint32_t next_step = step_after(flow, task) + output->followers_done;

    TAILQ_REMOVE(&flow->tasks, task, link);
    flow->newest_of[step_of(flow, task).op] = output->reference;
    if (!window) {
        spread(flow, *task, reply, 0);
    } else if (flow_ends_window(flow, task, reply)) {
        TAILQ_REMOVE(&flow->windows, window, link);
        free(window);
    } else {
        window->task_count--;
        if (window->is_whole)
            advance_whole(flow, window, next_step, output->reference);
        else
            advance_part(flow, window, task->stream, next_step, output->reference);
    }
    free(task);
    gather_what_is_due(flow);
}

// SPDX-License-Identifier: Apache-2.0
// Which primitive is due on which uArray. It calls nothing, and knows nothing of threads.
#pragma once

#include <sys/queue.h>

#include "plan.h"

// In the order of urgency: what frees memory comes before what takes it.
enum stage { STAGE_WHOLE, STAGE_GATHER, STAGE_PART, STAGE_SEGMENT };

struct task {
    TAILQ_ENTRY(task) link;
    enum stage stage;
    uint32_t step;
    uint32_t stream;
    uint32_t
        watermark; // of a batch: no window that ends after this can close before it is segmented
    struct window *window;
    bool is_running;
    bool lacks_memory;
    uint32_t input_count;
    uint64_t inputs[SBT_MOST_INPUTS];
};

struct part {
    STAILQ_ENTRY(part) link;
    uint64_t reference;
};

// The parts that wait to be gathered, oldest first.
struct side {
    STAILQ_HEAD(, part) parts;
    uint32_t count;
    uint64_t newest;
};

struct window {
    TAILQ_ENTRY(window) link;
    uint32_t number;
    uint32_t task_count;
    bool is_whole;     // its one task has all that is left of it
    int64_t closed_us; // when its watermark came, or 0
    struct side sides[SBT_STREAMS];
};

struct flow_options {
    bool by_generation; // hint as the paper's baseline places: each primitive's outputs together
    uint32_t most_followers;
};

struct flow {
    const struct plan *plan;
    struct flow_options options;
    uint64_t newest_part[SBT_STREAMS];
    uint64_t newest_of[SBT_OPS];
    uint32_t watermarks[SBT_STREAMS];
    int64_t watermark_us; // when the latest came
    TAILQ_HEAD(, task) tasks;
    TAILQ_HEAD(, window) windows;
};

void flow_init(struct flow *flow, const struct plan *plan, struct flow_options options);

// The request for a frame, and after its success what that has brought.
struct sbt_request flow_ingest(const struct flow *flow, const struct sbt_frame *frame);
void flow_add_batch(struct flow *flow, uint32_t stream, const struct sbt_reply *reply);
void flow_add_watermark(struct flow *flow, uint32_t stream, uint32_t watermark, int64_t now_us);

// The least of the streams'.
uint32_t flow_watermark(const struct flow *flow);

// The most urgent task that neither runs nor lacks memory, with its request; or NULL.
struct task *flow_next(struct flow *flow, struct sbt_request *request);

// Whether this success has sent the last of the task's window.
bool flow_ends_window(const struct flow *flow, const struct task *task,
                      const struct sbt_reply *reply);

// After its request has succeeded. This frees the task, and after egress its window.
void flow_complete(struct flow *flow, struct task *task, const struct sbt_reply *reply);

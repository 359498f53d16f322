/* SPDX-License-Identifier: Apache-2.0 */
/* The queues, which run side by side, and what stops them. */
#include "v3d.h"

#include <stdarg.h>
#include <string.h>

/* So that no guest can fill the host's disk. */
#define MOST_LOG_LINES 10000

void v3d_log(struct v3d *gpu, const char *format, ...)
{
    va_list arguments;

    if (!gpu->log || gpu->lines_logged == MOST_LOG_LINES)
        return;
    va_start(arguments, format);
    vfprintf(gpu->log, format, arguments);
    va_end(arguments);
    fputs(++gpu->lines_logged == MOST_LOG_LINES ? "\nthe log is full\n" : "\n", gpu->log);
}

void v3d_hang(struct v3d *gpu, const char *format, ...)
{
    static const char *const names[] = {
        [QUEUE_BIN] = "bin", [QUEUE_RENDER] = "render", [QUEUE_COMPUTE] = "compute"};
    char reason[120];
    va_list arguments;

    if (v3d_has_hung(gpu))
        return;
    gpu->queues[gpu->turn].state = QUEUE_HUNG;
    va_start(arguments, format);
    vsnprintf(reason, sizeof(reason), format, arguments);
    va_end(arguments);
    v3d_log(gpu, "the %s job hangs: %s", names[gpu->turn], reason);
}

void v3d_reset(struct v3d *gpu)
{
    memset(gpu->registers, 0, sizeof(gpu->registers));
    REGISTER(gpu, HUB_INT_MSK_STS) = REGISTER(gpu, CTL_INT_MSK_STS) = ~0u;
    memset(gpu->queues, 0, sizeof(gpu->queues));
    gpu->claimed_in_mid_job = false;
    memset(gpu->lists, 0, sizeof(gpu->lists));
    memset(&gpu->tiles, 0, sizeof(gpu->tiles));
    mmu_clear_tlb(&gpu->mmu);
    compute_reset(&gpu->compute);
}

void v3d_reset_by_driver(struct v3d *gpu)
{
    gpu->counts.resets++;
    gpu->counts.resets_in_mid_job += v3d_queues_running(gpu) > 0;
    v3d_reset(gpu);
}

void v3d_claim(struct v3d *gpu, bool claimed)
{
    if (gpu->claimed && !claimed) {
        mmu_clear_tlb(&gpu->mmu);
        qpu_forget_code(&gpu->compute.decoded);
    }
    if (claimed && !gpu->claimed)
        gpu->claimed_in_mid_job = v3d_queues_running(gpu);
    gpu->claimed = claimed;
}

void v3d_submit(struct v3d *gpu, enum queue_name name)
{
    struct queue *queue = &gpu->queues[name];

    queue->has_next = queue->state != QUEUE_IDLE;
    if (queue->has_next)
        return;
    queue->state = QUEUE_RUNNING;
    if (name == QUEUE_COMPUTE)
        compute_begin(gpu);
    else
        control_list_begin(gpu, (enum list_thread)name);
}

static unsigned int queues_in_state(const struct v3d *gpu, unsigned int state)
{
    unsigned int count = 0;

    for (unsigned int name = 0; name < QUEUES; name++)
        count += gpu->queues[name].state == state;
    return count;
}

unsigned int v3d_queues_running(const struct v3d *gpu)
{
    return queues_in_state(gpu, QUEUE_RUNNING);
}

bool v3d_any_queue_hung(const struct v3d *gpu)
{
    return queues_in_state(gpu, QUEUE_HUNG) > 0;
}

static void take_turn(struct v3d *gpu, enum queue_name name, unsigned int cycles)
{
    gpu->turn = name;
    if (name == QUEUE_COMPUTE) {
        if (!compute_run(gpu, cycles))
            return;
        compute_finish(gpu);
    } else {
        if (!control_list_run(gpu, (enum list_thread)name, cycles))
            return;
        control_list_finish(gpu, (enum list_thread)name);
    }
    gpu->queues[name].state = QUEUE_IDLE;
    if (gpu->queues[name].has_next)
        v3d_submit(gpu, name);
}

struct work v3d_run(struct v3d *gpu, unsigned int cycles)
{
    gpu->work = (struct work){0};
    for (enum queue_name name = 0; name < QUEUES; name++) {
        if (gpu->queues[name].state == QUEUE_RUNNING)
            take_turn(gpu, name, cycles);
    }
    return gpu->work;
}

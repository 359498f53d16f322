/* SPDX-License-Identifier: Apache-2.0 */
#include "compute.h"

#include <string.h>

#include "v3d.h"

#define CFG5_FOUR_THREADS 1u
#define CFG5_SINGLE_SEG 2u
#define CFG5_FLAGS 7u

/* Of a field in which 0 stands for one more than it can hold. */
static uint32_t count_in(uint32_t cfg, unsigned int shift, uint32_t mask)
{
    return (((cfg >> shift) - 1) & mask) + 1;
}

static uint32_t workgroups_along(const struct compute *compute, unsigned int axis)
{
    return count_in(compute->cfg[axis], 16, 0xffff);
}

static uint32_t workgroup_id(const struct compute *compute, unsigned int axis)
{
    return (compute->workgroup[axis] + compute->cfg[axis]) & 0xffff;
}

static uint32_t workgroup_size(const struct compute *compute)
{
    return count_in(compute->cfg[3], 0, 0xff);
}

static uint32_t supergroup_workgroups(const struct compute *compute)
{
    return count_in(compute->cfg[3], 8, 0xf);
}

static uint32_t supergroup_batches(const struct compute *compute)
{
    return (compute->cfg[3] >> 12 & 0xff) + 1;
}

void compute_reset(struct compute *compute)
{
    for (uint32_t i = 0; i < THREADS; i++)
        qpu_reset(&compute->threads[i], i);
    memset(compute->cfg, 0, sizeof(compute->cfg));
    compute->batches_unfinished = compute->threads_used = compute->jobs_done = 0;
}

void compute_begin(struct v3d *gpu)
{
    struct compute *compute = &gpu->compute;

    memcpy(compute->cfg, &REGISTER(gpu, CSD_QUEUED_CFG0), sizeof(compute->cfg));
    memset(compute->workgroup, 0, sizeof(compute->workgroup));
    compute->batches_unstarted = compute->batches_unfinished = (uint64_t)compute->cfg[4] + 1;
    compute->local_index = compute->workgroup_in_supergroup = compute->batch_in_supergroup = 0;
    qpu_forget_code(&compute->decoded);
    faults_job_begins(&gpu->faults);
}

static void next_invocation(struct compute *compute)
{
    if (++compute->local_index < workgroup_size(compute))
        return;
    compute->local_index = 0;
    compute->workgroup_in_supergroup++;
    for (unsigned int axis = 0; axis < 2; axis++) {
        if (++compute->workgroup[axis] < workgroups_along(compute, axis))
            return;
        compute->workgroup[axis] = 0;
    }
    compute->workgroup[2]++;
}

static void start_batch(struct compute *compute, struct thread *thread)
{
    uint32_t size = workgroup_size(compute);
    unsigned int index_bits = size > 128 ? 8 : size > 64 ? 7 : 6;

    qpu_start(thread, compute->cfg[5] & ~CFG5_FLAGS, compute->cfg[6],
              compute->cfg[5] & CFG5_SINGLE_SEG);
    EACH_LANE(i) {
        bool live = compute->workgroup_in_supergroup < supergroup_workgroups(compute) &&
                    compute->workgroup[2] < workgroups_along(compute, 2);

        thread->live.u[i] = live ? ~0u : 0;
        thread->places[PLACE_RF0].u[i] = workgroup_id(compute, 0) | workgroup_id(compute, 1) << 16;
        thread->places[PLACE_RF0 + 2].u[i] = workgroup_id(compute, 2) |
                                             compute->workgroup_in_supergroup << 16 |
                                             compute->local_index << (32 - index_bits);
        if (live)
            next_invocation(compute);
    }
    compute->batches_unstarted--;
    compute->batch_in_supergroup++;
}

static struct thread *first_in_state(struct compute *compute, enum thread_state state)
{
    for (uint32_t i = 0; i < compute->threads_used; i++) {
        if (compute->threads[i].state == state)
            return &compute->threads[i];
    }
    return NULL;
}

static struct thread *free_thread(struct v3d *gpu)
{
    struct compute *compute = &gpu->compute;
    struct thread *thread = first_in_state(compute, THREAD_FREE);
    uint32_t threads = compute->cfg[5] & CFG5_FOUR_THREADS ? THREADS : THREADS / 2;

    if (thread)
        return thread;
    if (compute->threads_used < threads)
        return &compute->threads[compute->threads_used++];
    v3d_hang(gpu, "all %u threads wait at a barrier for more batches", threads);
    return NULL;
}

/* A batch runs until it ends or waits. One supergroup is finished before the next begins. */
static struct thread *next_thread(struct v3d *gpu)
{
    struct compute *compute = &gpu->compute;
    struct thread *thread = first_in_state(compute, THREAD_RUNNING);

    if (thread)
        return thread;
    if (compute->batch_in_supergroup == supergroup_batches(compute) ||
        !compute->batches_unstarted) {
        while ((thread = first_in_state(compute, THREAD_AT_BARRIER)))
            thread->state = THREAD_RUNNING;
        if ((thread = first_in_state(compute, THREAD_RUNNING)))
            return thread;
        compute->batch_in_supergroup = compute->workgroup_in_supergroup = 0;
    }
    if ((thread = free_thread(gpu)))
        start_batch(compute, thread);
    return thread;
}

bool compute_run(struct v3d *gpu, unsigned int most)
{
    struct compute *compute = &gpu->compute;
    struct thread *thread;

    while (most && compute->batches_unfinished && !v3d_has_hung(gpu) &&
           (thread = next_thread(gpu))) {
        unsigned int count = qpu_run(gpu, thread, most);

        most -= count;
        gpu->work.cycles += count;
        gpu->counts.instructions += count;
        if (thread->state == THREAD_FREE && !v3d_has_hung(gpu))
            compute->batches_unfinished--;
    }
    return !compute->batches_unfinished;
}

void compute_finish(struct v3d *gpu)
{
    gpu->compute.threads_used = 0;
    gpu->compute.jobs_done++;
    gpu->counts.compute_jobs++;
    if (!faults_lose_interrupt(gpu))
        REGISTER(gpu, CTL_INT_STS) |= INT_CSDDONE;
}

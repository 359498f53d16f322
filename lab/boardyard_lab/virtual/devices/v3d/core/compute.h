/* SPDX-License-Identifier: Apache-2.0 */
/* The compute shader dispatcher (CSD), which deals a job's workgroups out to threads in batches. */
#ifndef V3D_COMPUTE_H
#define V3D_COMPUTE_H

#include "qpu.h"

#define THREADS 32 /* four on each of eight QPUs */
#define CSD_CFGS 7

struct compute {
    struct thread threads[THREADS];
    struct decoded decoded;
    uint32_t cfg[CSD_CFGS];
    uint64_t batches_unstarted, batches_unfinished;
    uint32_t threads_used; /* every thread from this one on is free */
    uint32_t jobs_done;    /* since the reset */
    /* The next invocation to be dealt out. */
    uint32_t workgroup[3], local_index;
    uint32_t workgroup_in_supergroup, batch_in_supergroup;
};

void compute_reset(struct compute *compute);

/* Takes up the job in the CSD_QUEUED_CFG registers. */
void compute_begin(struct v3d *gpu);

/* Runs up to `most` instructions. True once the job is done. */
bool compute_run(struct v3d *gpu, unsigned int most);

/* Acknowledges the job that compute_run has just done. */
void compute_finish(struct v3d *gpu);

#endif

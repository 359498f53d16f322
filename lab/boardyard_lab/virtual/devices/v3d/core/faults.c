/* SPDX-License-Identifier: Apache-2.0 */
#include "faults.h"

#include "v3d.h"

void faults_arm(struct faults *faults, enum fault fault, uint32_t after_jobs)
{
    *faults = (struct faults){.armed = fault, .jobs_to_spare = after_jobs};
}

void faults_job_begins(struct faults *faults)
{
    if (faults->armed && faults->jobs_to_spare-- == 0)
        *faults = (struct faults){.due = faults->armed};
}

static void fire(struct v3d *gpu)
{
    gpu->faults.due = FAULT_NONE;
    gpu->counts.faults_fired++;
}

void faults_before_lookup(struct v3d *gpu, const lanes *addresses, const lanes *enabled)
{
    EACH_LANE(i) {
        if (enabled->u[i] && mmu_corrupt(gpu, addresses->u[i])) {
            v3d_log(gpu, "injected: the entry of 0x%08x is no longer valid", addresses->u[i]);
            fire(gpu);
            return;
        }
    }
}

bool faults_lose_interrupt(struct v3d *gpu)
{
    if (gpu->faults.due != FAULT_LOST_INTERRUPT)
        return false;
    v3d_log(gpu, "injected: a compute job ended without its interrupt");
    fire(gpu);
    return true;
}

/* SPDX-License-Identifier: Apache-2.0 */
/* Faults that someone outside the board asks for. Each fires once. */
#ifndef V3D_FAULTS_H
#define V3D_FAULTS_H

#include <stdbool.h>

#include "lanes.h"

struct v3d;

enum fault { FAULT_NONE, FAULT_PAGE_TABLE, FAULT_LOST_INTERRUPT };

/* No reset changes it. */
struct faults {
    enum fault armed;
    uint32_t jobs_to_spare;
    enum fault due; /* its job has begun. If that gives it no chance, it waits for the next */
};

/* In place of any other. FAULT_NONE disarms. */
void faults_arm(struct faults *faults, enum fault fault, uint32_t after_jobs);

void faults_job_begins(struct faults *faults);

/* While FAULT_PAGE_TABLE is due: corrupts the entry that a lookup is about to use. */
void faults_before_lookup(struct v3d *gpu, const lanes *addresses, const lanes *enabled);

/* Whether the compute job that has just ended is to raise no interrupt. */
bool faults_lose_interrupt(struct v3d *gpu);

#endif

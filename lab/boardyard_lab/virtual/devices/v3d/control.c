/* SPDX-License-Identifier: Apache-2.0 */
#include "control.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool inject(struct v3d *gpu, const char *order)
{
    char name[16], jobs[10];
    int length = 0;
    enum fault fault;

    if (sscanf(order, "inject %15s %9[0-9]%n", name, jobs, &length) != 2 || order[length])
        return false;
    if (!strcmp(name, "page-table"))
        fault = FAULT_PAGE_TABLE;
    else if (!strcmp(name, "lost-interrupt"))
        fault = FAULT_LOST_INTERRUPT;
    else
        return false;
    faults_arm(&gpu->faults, fault, (uint32_t)strtoul(jobs, NULL, 10));
    return true;
}

void control_obey(struct v3d *gpu, const char *order, char *answer, size_t size)
{
    const struct counts *counts = &gpu->counts;

    if (!strcmp(order, "disarm")) {
        faults_arm(&gpu->faults, FAULT_NONE, 0);
    } else if (!strcmp(order, "forget-writes")) {
        gpu->counts.writes_digest = 0;
    } else if (*order && !inject(gpu, order)) {
        snprintf(answer, size,
                 "{\"error\": \"The GPU takes 'inject page-table JOBS', 'inject lost-interrupt "
                 "JOBS', 'disarm' and 'forget-writes', with JOBS from 0 to 999999999.\"}");
        return;
    }
    snprintf(answer, size,
             "{\"register_accesses\": %" PRIu64 ", \"compute_jobs\": %" PRIu64
             ", \"instructions\": %" PRIu64 ", \"mmu_faults\": %" PRIu64
             ", \"faults_fired\": %" PRIu64 ", \"resets\": %" PRIu64
             ", \"resets_in_mid_job\": %" PRIu64 ", \"writes_digest\": %" PRIu64
             ", \"is_claimed\": %s}",
             counts->register_accesses, counts->compute_jobs, counts->instructions,
             counts->mmu_faults, counts->faults_fired, counts->resets, counts->resets_in_mid_job,
             counts->writes_digest, gpu->claimed ? "true" : "false");
}

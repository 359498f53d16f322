// SPDX-License-Identifier: Apache-2.0
// The port, on a clock of its own and over a small GPU. Its one kind of job multiplies JOB_WORDS
// words by a factor and adds CFG1. CFG6 points at a struct uniforms.
#pragma once

#include "port.h"

#define JOB_WORDS 8
#define CSD_CFG0 0x904
#define CSD_CFG1 0x908
#define CSD_CFG6 0x91c

struct uniforms {
    uint32_t source, target, factor;
};

enum fault {
    NO_FAULT,
    LOSE_INTERRUPT,
    HANG,
    RUN_FOR_EVER,
    WRONG_STATUS,
    STICK_CACHE,
    INVALIDATE_ENTRY,
    MISDIRECT_ENTRY,
    WRITE_SPARE, // No fault of the GPU, but a job that depends on its input
};

extern struct fake {
    // For a test to set
    uint64_t job_us;
    uint64_t settling_us; // For so long after a job, the cache's register reads wrongly
    uint64_t stall_us;    // The whole machine stops for so long, once, in mid-job
    enum fault fault;
    uint32_t faulty_job, faults_left; // Counted from the last reset
    uint32_t spare_address;           // If it is set, every job adds the word there too
    bool is_taken;
    size_t largest_allocation;

    uint64_t now_us;
    unsigned accesses, acquisitions, allocations, resets, jobs_started;
    bool is_held;
    char report[1 << 14];
    size_t report_bytes;
} fake;

void fake_power_on(void);

// SPDX-License-Identifier: Apache-2.0
// One use of the replayer, from a recording and a file of inputs to the lines that tell of it.
#pragma once

#include "gpurip/options.h"
#include "replayer.h"

// The first three are exit statuses.
enum run_status { RUN_OK, RUN_FAILED, RUN_BAD_INPUT, RUN_UNFINISHED };

struct run {
    struct replayer replayer;
    struct gpurip_options options;
    uint64_t started_us, began_us, resume_us;
    uint64_t inferences, finished;
    uint32_t preemptions;
    bool has_told_startup;
};

// Verifies, and reports the findings. Start-up is timed from `started_us`.
enum run_status run_load(struct run *run, const void *bytes, size_t size, const uint8_t *key,
                         const struct gpurip_options *options, uint64_t started_us);
// Sets `inferences` by the size of all the inputs, and takes the GPU.
enum run_status run_start(struct run *run, uint64_t input_bytes);
// Begin each inference in turn, and go on for as long as it is RUN_UNFINISHED.
void run_begin(struct run *run, const void *inputs, void *outputs);
enum run_status run_go_on(struct run *run);
// After run_load, whatever has come of it.
void run_end(struct run *run);

// Reports bad input that is not the recording's fault. `why` is a format for the two numbers.
enum run_status run_refuse(const char *reason, const char *why, uint64_t first, uint64_t second);
enum run_status run_fail_without_gpu(const char *trouble);

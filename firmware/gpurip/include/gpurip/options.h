// SPDX-License-Identifier: Apache-2.0
// What a user chooses for a run. It crosses to the secure world, and lies in a bundle, as it is.
#pragma once

#include <stdint.h>

#define GPURIP_PREEMPTIONS_MAX 64

struct gpurip_preemption {
    uint32_t inference, job, after_us;
};

struct gpurip_options {
    uint64_t cap_bytes;
    uint32_t checkpoint_jobs; // 0 for no checkpoints
    uint32_t pause_us;
    uint32_t preemption_count, pad;
    struct gpurip_preemption preemptions[GPURIP_PREEMPTIONS_MAX];
};

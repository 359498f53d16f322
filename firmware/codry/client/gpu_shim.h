// SPDX-License-Identifier: Apache-2.0
// GPUShim: carries out the cloud's messages, and keeps them for a rollback.
#pragma once

#include "gpu.h"

struct kept;

// Start from zeros.
struct gpu_shim {
    struct gpu gpu;
    struct kept *journal, **journal_end;
    // A prediction was wrong, so all that the cloud sends before it learns so is passed over.
    bool is_astray;
    bool has_ended;
    bool owes_answer;
    size_t result_count;
    uint32_t results[MOST_OPS];
    uint8_t unpacked[MOST_EDITS_BYTES];
};

// Returns NULL, or else why the recording cannot go on.
const char *gpu_shim_take(struct gpu_shim *shim, const struct message *message);
// Fills in the next message, which there is while `owes_answer`.
void gpu_shim_give(struct gpu_shim *shim, struct message *message);
void gpu_shim_close(struct gpu_shim *shim);

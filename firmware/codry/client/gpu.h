// SPDX-License-Identifier: Apache-2.0
// The client's GPU, as the cloud's driver uses it. Its page table and its memory stay ours.
//
// What can fail returns NULL, or else why it did.
#pragma once

#include "../core/edits.h"
#include "nano.h"

#ifndef GPU_POOL_BYTES // tests take less
#define GPU_POOL_BYTES (96u << 20)
#endif

struct gpu {
    struct nano nano;
    struct space space;
    bool returns_memory;
    // If so, each mapping as the cloud has it, by the mapping's `index`.
    uint8_t *shadows[SPACE_MAPPINGS_MAX];
    struct {
        uint32_t mapping, page;
    } next_to_return;
};

// Takes the GPU, or resets it if it is ours already. Nothing is mapped then.
const char *gpu_start(struct gpu *gpu, bool returns_memory);
// Resets it, wipes its memory and hands it back, if it is ours.
void gpu_release(struct gpu *gpu);

const char *gpu_edit(struct gpu *gpu, const uint8_t *edits, size_t size);
const char *gpu_run(struct gpu *gpu, const struct op *ops, size_t count, uint32_t *results);

// Edits for the next pages that the last job has changed. Returns their size, or 0 at the end.
size_t gpu_changed_pages(struct gpu *gpu, uint8_t edits[MOST_EDITS_BYTES]);

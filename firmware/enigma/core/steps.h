// SPDX-License-Identifier: Apache-2.0
// An operation on bytes, as calls on whole blocks. The actual image and the sybils share this, so
// that their calls are cut alike.
#pragma once

#include "table.h"

// One call. Its blocks lie in the trustlet's buffer from `slot` on.
struct step {
    enum enigma_call_kind kind;
    uint32_t file;
    uint32_t start;
    uint32_t count;
    uint32_t slot;
    // The bytes of the operation that it moves: none if it reads a block that a write only touches.
    uint32_t offset;
    uint32_t end;
    bool makes_newest;
};

struct steps {
    struct step whole; // `offset` moves on
    enum { STEPS_DONE, STEPS_HEAD, STEPS_TAIL, STEPS_MAIN } next;
};

static inline uint32_t blocks_for(uint64_t bytes)
{
    return (bytes + ENIGMA_BLOCK_BYTES - 1) / ENIGMA_BLOCK_BYTES;
}

// The number of a file that exists, or ENIGMA_MOST_FILES.
uint32_t file_named(const struct files *files, uint32_t file);

// After a failure there are no steps.
enum enigma_status steps_start(struct steps *steps, const struct files *files,
                               const struct enigma_operation *operation, uint32_t room_blocks);
bool steps_next(struct steps *steps, const struct files *files, struct step *step);

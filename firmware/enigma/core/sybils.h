// SPDX-License-Identifier: Apache-2.0
// The library of recorded segments, and a sybil's way through one.
#pragma once

#include <enigma/inspection.h>

#include "steps.h"

struct segment {
    uint32_t count;
    struct enigma_operation operations[];
};

struct sybil {
    const struct segment *segment;
    uint32_t played;
    struct steps steps;
};

struct sybil_rules {
    uint32_t room_blocks;
    bool read_only;
    bool at_random;
};

// These two copy the operations. Call them only while no sybil plays.
enum enigma_status library_add(const struct enigma_operation *operations, size_t count);
void library_renew(const struct enigma_operation *operations, size_t count);
void library_clear(void);
bool library_is_empty(void);

void sybil_begin(struct sybil *sybil);
// False once its segment is over.
bool sybil_next(struct sybil *sybil, const struct files *files, const struct sybil_rules *rules,
                struct step *step, struct enigma_tally *tally);

// SPDX-License-Identifier: Apache-2.0
// Where on the card an image's file data lies. A sybil has a layout too, although nothing is ever
// written there, so that it is known how long its transfers would take.
#pragma once

#include "card.h"

// Any disk fits twice, as it is and as it was committed, so it is never full.
#define LAYOUT_BLOCKS (2 * ENIGMA_MOST_DISK_BLOCKS)

struct layout {
    uint32_t next_free; // the search starts here, so that blocks taken together are neighbours
    uint32_t live;
    uint32_t taken; // with those that only the last commit still refers to
    bool has_changed;
    uint64_t is_live[LAYOUT_BLOCKS / 64];
    uint64_t is_committed[LAYOUT_BLOCKS / 64];
};

uint32_t layout_take(struct layout *layout);
// These three take a place of this layout.
void layout_claim(struct layout *layout, uint32_t place);
void layout_release(struct layout *layout, uint32_t place);
bool layout_may_overwrite(const struct layout *layout, uint32_t place);
void layout_note_commit(struct layout *layout);

// SPDX-License-Identifier: Apache-2.0
// Runtimes map blocks of many MiB and use only their start, and clearing the rest for each
// inference would take longer than a small network does. So the first inference shows how much of
// each mapping is in use. In later ones, all the pages after that are one page of zeros, which
// cannot be written. Should a job try to, the MMU tells, and that is the end of trimming.
#pragma once

#include "space.h"

enum trimming_stage { TRIMMING_LEARNS, TRIMMING_IS_ON, TRIMMING_IS_OFF };

struct trimming {
    enum trimming_stage stage;
    uint32_t *used_pages; // For each of the recording's mappings, by its `index`
};

// The CPU reads or writes the mapping up to this many bytes from its start.
void trimming_note_transfer(struct trimming *trimming, const struct mapping *mapping, size_t end);
// The mapping is at its end, and `memory` is what it holds.
void trimming_note_contents(struct trimming *trimming, const struct mapping *mapping,
                            const void *memory);
// How many of its pages need memory of their own.
uint32_t trimming_own_pages(const struct trimming *trimming, const struct mapping *mapping);

// SPDX-License-Identifier: Apache-2.0
// The truth that Enigma hides, for tests and experiments. A real trustlet keeps it to itself.
#pragma once

#include <enigma/files.h>

struct enigma_identity {
    uint64_t name;
    uint64_t former_name; // before the last shuffle: its own, or that of the one it forked from
    uint32_t lineage;
    uint32_t is_actual;
};

struct enigma_tally {
    uint32_t shuffles;
    uint32_t shuffling_us;
    uint32_t actual_blocks;     // that the actual image has on the card
    uint32_t most_other_blocks; // at any time: sybils' metadata, tables, and what awaits a commit
    uint32_t refused_reads;
    uint32_t refused_references;
    uint32_t moved_blocks; // by a file system that cleans
    uint32_t paddings;
    uint32_t overruns; // paddings that were too short
    uint32_t sybil_operations;
    uint32_t sybil_omissions; // those that could not be made to fit
};

// Returns how many there are.
uint32_t enigma_identities(struct enigma_identity identities[ENIGMA_MOST_IMAGES]);
// Since opening or formatting.
struct enigma_tally enigma_tally(void);

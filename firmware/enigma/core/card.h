// SPDX-License-Identifier: Apache-2.0
// The real card: which of its blocks hold metadata and tables, and how long a transfer may seem to
// take.
//
// A block that the last commit refers to is never written, so a power cut cannot harm that commit.
#pragma once

#include <enigma/files.h>

#define CARD_RESERVED_BLOCKS 16 // for the roots. So 0 is no block's place
// File data lies apart, or the places of metadata would show whose data is real.
#define CARD_DATA_START (ENIGMA_CARD_BLOCKS / 2)

struct card_tally {
    uint32_t taken; // with those that only the last commit still refers to
    uint32_t paddings;
    uint32_t overruns;
};

// With every block free. It times the card, on blocks that hold nothing.
bool card_start(uint32_t pad_percentile);
const struct card_tally *card_tally(void);

// A free block with one user, or 0.
uint32_t card_take(void);
// These two take 0 as well.
void card_share(uint32_t place);
void card_release(uint32_t place);
bool card_may_overwrite(uint32_t place);
void card_note_commit(void);

// Block n lies at `places[n]`. Where that is 0, nothing is written and zeros are read.
bool card_transfer(bool write, const uint32_t *places, uint32_t count, uint8_t *blocks);
// The same, but each transfer seems to take as long as nearly all of its size do.
bool card_transfer_padded(bool write, const uint32_t *places, uint32_t count, uint8_t *blocks);
bool card_transfer_run(bool write, uint32_t place, uint32_t count, uint8_t *blocks);

// For a transfer of these blocks. It is 0 without padding.
uint32_t card_allowance_us(bool write, const uint32_t *places, uint32_t count);
// Waits until the allowance is over. If it is over already, until a whole multiple of it.
void card_pad(uint64_t start_us, uint32_t allowance_us);

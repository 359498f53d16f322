// SPDX-License-Identifier: Apache-2.0
// The replayer's port to a model of a Pi's SD host, DMA engine and card, in which everything takes
// time. QEMU's finish at once, so a replayer that never waited would pass there. Time is made up,
// and passes only as the replayer waits or touches a register.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CARD_BLOCKS 64

struct slow_board {
    uint32_t command_us, word_us; // How long the card takes
    bool is_card_out;
    uint32_t words_until_pulled; // 0 for never
    uint32_t crc_errors;         // So many more transfers end in one
    uint32_t accesses, resets, allocations;
    uint32_t mistakes; // What a real device would not have stood: a full FIFO written, and the like
    uint8_t card[CARD_BLOCKS][512]; // A sector is taken modulo their number
};

extern struct slow_board board;

// Keeps only the count of allocations.
void slow_board_power_on(uint32_t command_us, uint32_t word_us);

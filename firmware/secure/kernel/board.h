// SPDX-License-Identifier: Apache-2.0
// What the kernel needs of a board. boards/ has one folder for each.
#pragma once

#include "normal_ram.h"

#define BOARD_SEED_BYTES 32
#define BOARD_DEVICE_RANGES 2

struct board {
    const char *name;
    uintptr_t uart; // A PL011, which TF-A has set up
    uint64_t dma_bus_offset;
    struct address_range devices[BOARD_DEVICE_RANGES];

    // board_start may be the first to know these.
    uint64_t secure_ram_end;
    struct address_range normal_ram[NORMAL_RAM_RANGES];
    bool has_seed;
    uint8_t seed[BOARD_SEED_BYTES];
};
extern struct board board;

// Runs once, with the MMU on. `tree` is what TF-A passed for a device tree.
void board_start(uintptr_t tree);

#define IRQ_LINES 288
#define IRQ_NONE IRQ_LINES

bool irq_exists(unsigned line);
bool irq_is_pending(unsigned line);
// Linux's settings for the line are put aside by the one, and come back with the other.
void irq_take(unsigned line);
void irq_give_back(unsigned line);
// Sleeps until the secure timer fires or the line, which is taken or IRQ_NONE, is asserted. It may
// wake early.
void irq_sleep(unsigned line);

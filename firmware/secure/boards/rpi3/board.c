// SPDX-License-Identifier: Apache-2.0
// The Raspberry Pi 3. Nothing in its hardware keeps Linux or a device out of secure RAM.
#include <secure/clock.h>
#include <secure/device.h>
#include <string.h>

#include "armctrl.h"
#include "board.h"

#define RNG_BASE 0x3f104000
#define RNG_BYTES 0x14
#define RNG_CTRL 0x00
#define RNG_CTRL_ENABLE 1
#define RNG_STATUS 0x04
#define RNG_STATUS_WORDS(status) ((status) >> 24)
#define RNG_DATA 0x08
#define RNG_WARM_UP_BITS 0x40000
#define RNG_PATIENCE_US 2000000

struct board board = {
    .name = "rpi3",
    .uart = 0x3f201000,
    .dma_bus_offset = 0xc0000000, // The alias that passes by the VideoCore's cache
    .devices = {{0x3f000000, 0x40040000}},
    .secure_ram_end = 0x11000000,
    // TF-A has the first 2 MiB, and the first MiB of secure RAM.
    .normal_ram = {{0x00200000, 0x10000000}, {0x11000000, 0x3f000000}},
};

// Now, since Linux's driver will have the generator later.
static bool read_seed(void)
{
    volatile void *rng = secure_map_device(RNG_BASE, RNG_BYTES);
    uint64_t deadline_us = secure_deadline_us(RNG_PATIENCE_US);

    secure_write32(rng, RNG_STATUS, RNG_WARM_UP_BITS);
    secure_write32(rng, RNG_CTRL, RNG_CTRL_ENABLE);
    for (size_t done = 0; done < BOARD_SEED_BYTES; done += sizeof(uint32_t)) {
        uint32_t word;

        while (!RNG_STATUS_WORDS(secure_read32(rng, RNG_STATUS)))
            if (secure_is_past(deadline_us))
                return false;
        word = secure_read32(rng, RNG_DATA);
        memcpy(board.seed + done, &word, sizeof(word));
    }
    return true;
}

void board_start(uintptr_t tree)
{
    (void)tree; // It reaches Linux as the image made it, and must name /firmware/optee itself
    armctrl_start();
    board.has_seed = read_seed();
}

// SPDX-License-Identifier: Apache-2.0
// Both shims in one process, over GPURip's fake GPU. An answer comes only once it is waited for, so
// speculation runs as far ahead as it can.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "../client/gpu_shim.h"

extern struct mock {
    struct gpu_shim client;
    uint32_t *next_buffer; // for the next that the driver names
    uint64_t writes;       // a hash of all that the GPU has been written since its last reset
    uint64_t writes_before_the_last_reset;
    bool has_sent_a_placeholder;
    unsigned interrupts;
} mock;

void mock_reset(void);

// SPDX-License-Identifier: Apache-2.0
// How a replay went. Both worlds share this.
#pragma once

#include <stdint.h>

enum driverlet_status {
    DRIVERLET_OK,
    // Refusals, before any device is touched
    DRIVERLET_UNTRUSTED,
    DRIVERLET_MALFORMED,
    DRIVERLET_OUT_OF_BOUNDS,
    DRIVERLET_NO_ROOM,
    DRIVERLET_NOT_COVERED,
    // The device did not do as recorded
    DRIVERLET_DIVERGED,
};

#define DRIVERLET_TEXT_BYTES 64

struct driverlet_divergence {
    char template_name[DRIVERLET_TEXT_BYTES];
    char file[DRIVERLET_TEXT_BYTES];
    uint32_t line, event;
    uint32_t expected, mask, seen; // All 0 for an interrupt that did not come
};

struct driverlet_report {
    uint32_t status;
    uint32_t divergences; // Also those that a retry got over
    struct driverlet_divergence first, last;
};

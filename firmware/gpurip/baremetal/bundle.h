// SPDX-License-Identifier: Apache-2.0
// What the boot loader has put at BUNDLE_START.
#pragma once

#include <gpurip/options.h>

#include "machine.h"

#define BUNDLE_MAGIC "GPURIPB1"
#define BUNDLE_MAX_BYTES (UINT64_C(2) << 30)

struct bundle {
    char magic[8];
    uint64_t recording_bytes, input_bytes;
    struct gpurip_options options;
    uint8_t recording_then_inputs[];
};

static const struct bundle *const bundle = (const struct bundle *)BUNDLE_START;

// SPDX-License-Identifier: Apache-2.0
// What the player writes: each line of 64 bytes starts with the marker, and goes on with words that
// tell their place and the write's stamp.
#pragma once

#include "script.h"

void contents_set_marker(const uint8_t inverted[MARKER_BYTES]);

// The whole lines that hold these bytes. Returns where the first of them is in `lines`.
const uint8_t *contents_make(uint32_t *lines, uint32_t stamp, uint32_t offset, uint32_t size);

uint32_t contents_checksum(uint32_t so_far, const uint8_t *bytes, uint32_t size);

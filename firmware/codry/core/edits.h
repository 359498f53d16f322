// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

#include "wire.h"

// `bytes` are a write's. False, with nothing changed, if there is no room.
bool edit_append(uint8_t edits[MOST_EDITS_BYTES], size_t *size, const struct edit *edit,
                 const void *bytes);

// Takes the first off, and returns where its bytes are. NULL if it is malformed.
const uint8_t *edit_next(const uint8_t **edits, size_t *size, struct edit *edit);

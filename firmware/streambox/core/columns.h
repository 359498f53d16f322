// SPDX-License-Identifier: Apache-2.0
// Passes over one field of events, each of which has `words` words.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The first event whose time is not within so long from the start, or `end`.
const uint32_t *sbt_first_outside(const uint32_t *event, const uint32_t *end, size_t words,
                                  uint32_t start_ms, uint32_t length_ms);

int64_t sbt_sum_values(const int32_t *events, size_t count, size_t words);

// SPDX-License-Identifier: Apache-2.0
// A program's array of iovecs, as one stretch of the marshalling buffer.
#pragma once

#include "shadow.h"

#define MAX_BUFFERS 1024

enum movement { MEASURE, GATHER, SCATTER };

// Passes over the first `skip` bytes, moves up to `most`, and returns how many that was, or -errno.
int64_t buffers_move(enum movement how, uint64_t vector, uint64_t count, size_t skip, size_t offset,
                     size_t most);

// Returns a result of Linux's, once it is known to be an error or no more than was asked for.
int64_t checked_count(int64_t result, size_t asked, const char *check);

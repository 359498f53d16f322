// SPDX-License-Identifier: Apache-2.0
// Short names for the tables of system calls. Sizes are those of arm64 Linux's structures.
#pragma once

#include "calls.h"

// clang-format off
#define V {VALUE, 0, 0}
#define P {PATH, 0, 0}
#define I(size) {IN, 0, size}
#define O(size) {OUT, 0, size}
#define IO(size) {IN_OUT, 0, size}
#define EACH(passing, counted_by, size) {passing, (counted_by) + 1, size}
#define ADDRESS_OUT {OUT_BY_LENGTH, 0, 0}, {LENGTH, 0, 0}
#define PARAMETERS(...) ((const struct parameter[6]){__VA_ARGS__})
// clang-format on

enum { TIME = 16, TIMER = 32, SIGNAL_SET = 8, SIGNAL_INFO = 128, STAT = 128, USAGE = 144 };

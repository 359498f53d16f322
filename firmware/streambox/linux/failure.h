// SPDX-License-Identifier: Apache-2.0
// Each ends the program with one message.
#pragma once

#include <stddef.h>

// With status 1.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// With status 2: the arguments or a file are wrong.
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Zeroed memory. It fails if there is none.
void *allocate(size_t size);

// SPDX-License-Identifier: Apache-2.0
// Small pieces of POSIX that several parts of the runner need.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The clock of all marks. No time daemon can bend it.
uint64_t system_now_ns(void);

// Both return false with errno set.
bool system_write_all(int fd, const void *data, size_t length);
// Creates every folder in `path` that a '/' follows.
bool system_make_parents(const char *path);

// Turns what waitpid() gives into what a shell would show.
int system_exit_status(int wait_status);

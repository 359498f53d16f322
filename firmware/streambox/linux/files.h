// SPDX-License-Identifier: Apache-2.0
// Each of these ends the program if it cannot.
#pragma once

#include <stddef.h>
#include <stdio.h>

// The file must have exactly this size. `what` says what it should hold.
void read_whole(const char *path, void *to, size_t size, const char *what);

// For reading, and already in memory.
void *map_whole(const char *path, size_t *size);

FILE *create(const char *path);
void finish_writing(FILE *file, const char *path);

// SPDX-License-Identifier: Apache-2.0
// What like commits have returned.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "../core/wire.h"

// Commits are alike if they have the same ops on the same registers, and the same `place`.
uint64_t history_key(const struct op *ops, size_t count, uint64_t place);

// False unless the last three like commits have all returned the same.
bool history_predict(uint64_t key, uint32_t results[MOST_OPS]);
void history_learn(uint64_t key, const uint32_t results[MOST_OPS]);

// False if the file is no history, and then there is none. NULL is an empty one.
bool history_read(FILE *file);
void history_write(FILE *file);

// FNV-1a, which starts from HASH_START.
#define HASH_START 0xcbf29ce484222325
uint64_t hash_more(uint64_t hash, const void *bytes, size_t size);

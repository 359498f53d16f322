// SPDX-License-Identifier: Apache-2.0
// The ORAM baseline: Path ORAM, with all files' blocks in one tree in a file of the second bare
// disk.
#pragma once

#include "script.h"

// Each of `writes` gives a file's first contents. Any other file may grow to 64 blocks.
enum enigma_status oram_lay_out(const struct command *writes, uint32_t count);

// As bare_operate.
enum enigma_status oram_operate(struct command *operation, void *bytes);
uint32_t oram_size(uint32_t file);

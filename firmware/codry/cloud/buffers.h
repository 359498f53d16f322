// SPDX-License-Identifier: Apache-2.0
// The GPU's memory, as far as the client must have it.
//
// Once a word has been looked at, it is overwritten with a tag of its own address. So any other
// value is a new write of the CPU's, and the output that the stack reads says where it lies.
#pragma once

#include <codry/driver.h>
#include <stddef.h>

#define ADDRESS_TAG(address) (0x50000000u | (address) >> 2)
// The stack is given these in place of weights and inputs.
#define IS_PLACEHOLDER(word) ((word) >> 27 == 0x30000000u >> 27)

// Forgets all. Without `only_metastate`, whole pages go both ways, uncompressed.
void buffers_start(bool only_metastate);
void buffers_note_use(const struct codry_request *request);
void buffers_note_freed(uint32_t address);
// Before a job: sends and logs what has changed in the buffers that have been named since the last.
void buffers_sync(void);
// The client's edits. False if they are malformed, or not wanted.
bool buffers_take_pages(const uint8_t *edits, size_t size);

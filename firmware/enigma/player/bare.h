// SPDX-License-Identifier: Apache-2.0
// The unprotected baseline: calls and their bytes go to Linux as they are, as through an ordinary
// supplicant. Its disks are plain stretches of the same card, behind Enigma's.
#pragma once

#include "script.h"

#define BARE_DISKS 2 // named 1 and 2

// What an exchange carries to Linux and back, with a bare read or write.
extern uint8_t bare_bytes[ENIGMA_CALL_BYTES];

enum enigma_status bare_format(uint32_t disk, uint32_t blocks);
enum enigma_status bare_close(uint32_t disk);
enum enigma_status bare_forget(uint32_t disk);

// As Enigma's functions, for up to ENIGMA_CALL_BYTES at a plain offset. A read sets `size` to what
// it has read.
enum enigma_status bare_operate(uint32_t disk, struct command *operation, void *bytes);

uint32_t bare_size(uint32_t disk, uint32_t file);

// As enigma_serve.
bool bare_serve(const struct enigma_request *request, uint8_t *blocks);

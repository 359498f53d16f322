// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <enigma/protocol.h>

// Returns 0 or an errno. Calls for different disks may be made at once. `bare_bytes` are the
// baseline's.
int call_execute(const struct enigma_call *call, uint8_t *bare_bytes);

// Reads the call's first block through the page cache, as a curious Linux would.
int call_peek(const struct enigma_call *call);

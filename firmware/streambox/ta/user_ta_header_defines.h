// SPDX-License-Identifier: Apache-2.0
// OP-TEE's kit reads this by its name.
#pragma once

#include <streambox/calls.h>

#define TA_UUID SBT_TA_UUID
#define TA_FLAGS 0 // each session has an instance of its own
#define TA_STACK_SIZE (16 << 10)
#define TA_DATA_SIZE (32 << 10) // for OP-TEE's own library: uArrays are not on the heap

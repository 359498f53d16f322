// SPDX-License-Identifier: Apache-2.0
// What payload.mk links in beside the code.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Declares a file of the payload's `data`, whose bytes run from NAME up to NAME_end.
#define SECURE_DATA(NAME) extern const uint8_t NAME[], NAME##_end[]

// The code, constants and initialised data that the linker kept of the payload's `measured`
// sources.
extern const uint64_t secure_measured_bytes;

// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Bytes fit for keys. False, with nothing written, if the board gave no seed at boot.
__attribute__((warn_unused_result)) bool secure_random(void *bytes, size_t size);

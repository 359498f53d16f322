// SPDX-License-Identifier: Apache-2.0
// The link: standard input and output. Whatever goes wrong with it ends the program.
#pragma once

#include <stdbool.h>

#include "../core/wire.h"

// `patience_s` is how long a frame may take to come or to leave.
void frames_start(uint32_t patience_s);
void frames_send(const void *frame, size_t size);
size_t frames_receive(uint8_t frame[MOST_FRAME_BYTES]);
// Whether one has begun to come, or the link has ended.
bool frames_are_waiting(void);

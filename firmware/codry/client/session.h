// SPDX-License-Identifier: Apache-2.0
// One recording, from the cloud's hello on. The GPU is taken only once the cloud has proved itself.
#pragma once

#include <codry/service.h>

#include "../core/channel.h"
#include "gpu_shim.h"

// Start from zeros, and set the first two.
struct session {
    struct party party;
    const uint8_t *lab_key; // which has signed the cloud's credential. NULL trusts nobody
    const char *fault;
    enum { AWAITS_HELLO, OWES_HELLO, IS_OPEN } stage;
    struct channel channel;
    struct gpu_shim shim;
    struct message message;
};

// Takes the frame unless `*size` is 0, and puts any of ours in its place. After a failure the GPU
// has been reset and handed back.
enum codry_progress session_exchange(struct session *session, uint8_t frame[MOST_FRAME_BYTES],
                                     size_t *size);
void session_close(struct session *session);

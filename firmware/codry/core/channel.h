// SPDX-License-Identifier: Apache-2.0
// Messages that only the two shims can read or make, each in its turn. All of it is libsodium's.
#pragma once

#include <stdbool.h>

#include "wire.h"

struct key_pair {
    uint8_t public_key[KEY_BYTES];
    uint8_t secret_key[KEY_BYTES];
};

struct channel {
    uint8_t receiving_key[KEY_BYTES];
    uint8_t sending_key[KEY_BYTES];
    uint64_t received;
    uint64_t sent;
};

struct party {
    bool is_cloud;
    struct key_pair identity;
    struct key_pair ephemeral;
};

struct key_pair key_pair_from(const uint8_t seed[KEY_BYTES]);

// False if either of the other side's keys is no X25519 public key.
bool channel_agree(struct channel *channel, const struct party *ours,
                   const uint8_t their_identity[KEY_BYTES],
                   const uint8_t their_ephemeral[KEY_BYTES]);

// Returns the frame's size.
size_t channel_seal(struct channel *channel, const struct message *message,
                    uint8_t frame[MOST_FRAME_BYTES]);
// False unless it is the other side's next message.
bool channel_open(struct channel *channel, const uint8_t *frame, size_t size,
                  struct message *message);

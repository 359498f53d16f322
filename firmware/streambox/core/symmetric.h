// SPDX-License-Identifier: Apache-2.0
// The ciphers and their keys. They are libsodium's in OP-TEE too, whose own are far slower.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/wire.h>

struct sbt_keys {
    uint8_t ingress[SBT_KEY_BYTES];
    uint8_t egress[SBT_KEY_BYTES];
};

// BLAKE2b-512 of the two, one after the other.
struct sbt_keys sbt_keys_of(const uint8_t shared[SBT_KEY_BYTES], const struct sbt_hello *hello);

// ChaCha20-Poly1305 of RFC 8439, in place.
struct sbt_envelope {
    const uint8_t *key;
    const uint8_t *nonce;
    const void *header;
    size_t header_size;
    void *body;
    size_t body_size;
};

void sbt_seal(const struct sbt_envelope *envelope, uint8_t tag[SBT_TAG_BYTES]);
bool sbt_unseal(const struct sbt_envelope *envelope, const uint8_t tag[SBT_TAG_BYTES]);

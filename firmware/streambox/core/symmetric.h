// SPDX-License-Identifier: Apache-2.0
// The cryptography that touches every byte. It is libsodium's in OP-TEE too, whose own is far
// slower.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/wire.h>

// BLAKE2b-512 of the two, one after the other.
void sbt_hash(const void *first, size_t first_size, const void *second, size_t second_size,
              uint8_t digest[SBT_DIGEST_BYTES]);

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

// SPDX-License-Identifier: Apache-2.0
// What the data plane needs of OP-TEE or of Linux.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/wire.h>

void sbt_lock(void);
void sbt_unlock(void);
uint32_t sbt_now_ms(void);
void sbt_random(void *to, size_t size);

// SHA-512 of the two, one after the other.
void sbt_hash(const void *first, size_t first_size, const void *second, size_t second_size,
              uint8_t digest[SBT_DIGEST_BYTES]);

// X25519 with a new key, whose public half goes to `ours`.
bool sbt_agree(const uint8_t theirs[SBT_KEY_BYTES], uint8_t ours[SBT_KEY_BYTES],
               uint8_t shared[SBT_KEY_BYTES]);

// Ed25519. The platform keeps the secret half of the latest key.
void sbt_new_signer(uint8_t public_key[SBT_KEY_BYTES]);
void sbt_sign(const uint8_t digest[SBT_DIGEST_BYTES], uint8_t signature[SBT_SIGNATURE_BYTES]);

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

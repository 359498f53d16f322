// SPDX-License-Identifier: Apache-2.0
// What the data plane needs of OP-TEE or of Linux.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/wire.h>

void sbt_lock(void);
void sbt_unlock(void);
uint32_t sbt_now_ms(void);
void sbt_copy(void *to, const void *from, size_t size); // a memcpy that suits large arrays
void sbt_random(void *to, size_t size);

// Makes the chain the SHA-256 of itself and then the bytes.
void sbt_extend(uint8_t chain[SBT_DIGEST_BYTES], const void *bytes, size_t size);

// X25519 with a new key, whose public half goes to `ours`.
bool sbt_agree(const uint8_t theirs[SBT_KEY_BYTES], uint8_t ours[SBT_KEY_BYTES],
               uint8_t shared[SBT_KEY_BYTES]);

// Ed25519. The platform keeps the secret half of the latest key.
void sbt_new_signer(uint8_t public_key[SBT_KEY_BYTES]);
void sbt_sign(const uint8_t digest[SBT_DIGEST_BYTES], uint8_t signature[SBT_SIGNATURE_BYTES]);

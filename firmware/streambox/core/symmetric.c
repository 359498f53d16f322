// SPDX-License-Identifier: Apache-2.0
#include "symmetric.h"

#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_generichash_blake2b.h>

void sbt_hash(const void *first, size_t first_size, const void *second, size_t second_size,
              uint8_t digest[SBT_DIGEST_BYTES])
{
    crypto_generichash_blake2b_state state;

    crypto_generichash_blake2b_init(&state, NULL, 0, SBT_DIGEST_BYTES);
    crypto_generichash_blake2b_update(&state, first, first_size);
    crypto_generichash_blake2b_update(&state, second, second_size);
    crypto_generichash_blake2b_final(&state, digest, SBT_DIGEST_BYTES);
}

void sbt_seal(const struct sbt_envelope *envelope, uint8_t tag[SBT_TAG_BYTES])
{
    crypto_aead_chacha20poly1305_ietf_encrypt_detached(
        envelope->body, tag, NULL, envelope->body, envelope->body_size, envelope->header,
        envelope->header_size, NULL, envelope->nonce, envelope->key);
}

bool sbt_unseal(const struct sbt_envelope *envelope, const uint8_t tag[SBT_TAG_BYTES])
{
    return !crypto_aead_chacha20poly1305_ietf_decrypt_detached(
        envelope->body, NULL, envelope->body, envelope->body_size, tag, envelope->header,
        envelope->header_size, envelope->nonce, envelope->key);
}

// SPDX-License-Identifier: Apache-2.0
#include "symmetric.h"

#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_generichash_blake2b.h>

struct sbt_keys sbt_keys_of(const uint8_t shared[SBT_KEY_BYTES], const struct sbt_hello *hello)
{
    crypto_generichash_blake2b_state state;
    struct sbt_keys keys;

    crypto_generichash_blake2b_init(&state, NULL, 0, sizeof(keys));
    crypto_generichash_blake2b_update(&state, shared, SBT_KEY_BYTES);
    crypto_generichash_blake2b_update(&state, (const uint8_t *)hello, sizeof(*hello));
    crypto_generichash_blake2b_final(&state, (uint8_t *)&keys, sizeof(keys));
    return keys;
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

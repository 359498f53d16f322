// SPDX-License-Identifier: Apache-2.0
#include <sodium/crypto_sign_ed25519.h>

#include "recording.h"

enum recording_signature recording_check_signature(const struct recording *recording,
                                                   const uint8_t *keys, size_t key_count)
{
    uint8_t digest[crypto_hash_sha512_BYTES];
    const uint8_t *key, *signature;

    if (!recording->trailer)
        return RECORDING_UNSIGNED;
    key = recording->trailer + offsetof(struct recording_trailer, key);
    signature = recording->trailer + offsetof(struct recording_trailer, signature);
    if (crypto_hash_sha512(digest, recording->bytes, (size_t)(signature - recording->bytes)) ||
        crypto_sign_ed25519_verify_detached(signature, digest, sizeof(digest), key))
        return RECORDING_INVALID_SIGNATURE;
    for (size_t i = 0; i < key_count; i++)
        if (!__builtin_memcmp(key, keys + i * RECORDING_KEY_BYTES, RECORDING_KEY_BYTES))
            return RECORDING_TRUSTED;
    return RECORDING_UNKNOWN_KEY;
}

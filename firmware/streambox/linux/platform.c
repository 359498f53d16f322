// SPDX-License-Identifier: Apache-2.0
// The data plane's platform in a process, with libsodium's cryptography.
#include "../core/platform.h"

#include <pthread.h>
#include <sodium.h>
#include <string.h>

#include "clock.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t signing_key[crypto_sign_SECRETKEYBYTES];

void sbt_lock(void)
{
    pthread_mutex_lock(&lock);
}

void sbt_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

uint32_t sbt_now_ms(void)
{
    return now_us() / 1000;
}

void sbt_copy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
}

void sbt_random(void *to, size_t size)
{
    randombytes_buf(to, size);
}

void sbt_extend(uint8_t chain[SBT_DIGEST_BYTES], const void *bytes, size_t size)
{
    crypto_hash_sha256_state state;

    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, chain, SBT_DIGEST_BYTES);
    crypto_hash_sha256_update(&state, bytes, size);
    crypto_hash_sha256_final(&state, chain);
}

bool sbt_agree(const uint8_t theirs[SBT_KEY_BYTES], uint8_t ours[SBT_KEY_BYTES],
               uint8_t shared[SBT_KEY_BYTES])
{
    uint8_t secret[SBT_KEY_BYTES];

    randombytes_buf(secret, sizeof(secret));
    return !crypto_scalarmult_base(ours, secret) && !crypto_scalarmult(shared, secret, theirs);
}

void sbt_new_signer(uint8_t public_key[SBT_KEY_BYTES])
{
    crypto_sign_keypair(public_key, signing_key);
}

void sbt_sign(const uint8_t digest[SBT_DIGEST_BYTES], uint8_t signature[SBT_SIGNATURE_BYTES])
{
    crypto_sign_detached(signature, NULL, digest, SBT_DIGEST_BYTES, signing_key);
}

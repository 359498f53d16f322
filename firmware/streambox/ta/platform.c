// SPDX-License-Identifier: Apache-2.0
// The data plane's platform in OP-TEE, whose core has the elliptic curves.
#include "../core/platform.h"

#include <mbedtls/sha256.h>
#include <string.h>
#include <tee_internal_api.h>

#define CURVE_BITS 256

static TEE_OperationHandle signing;

static void must(TEE_Result result)
{
    if (result != TEE_SUCCESS)
        TEE_Panic(result);
}

// OP-TEE lets one call at a time into an instance.
void sbt_lock(void)
{
}

void sbt_unlock(void)
{
}

uint32_t sbt_now_ms(void)
{
    TEE_Time now;

    TEE_GetSystemTime(&now);
    return now.seconds * 1000 + now.millis;
}

// The kit's memcpy moves a word at a time, and a byte if the two are not aligned alike.
void sbt_copy(void *to, const void *from, size_t size)
{
    struct block {
        uint8_t bytes[128];
    } *next = to;
    const struct block *source = from;

    for (; size >= sizeof(*next); size -= sizeof(*next))
        *next++ = *source++;
    memcpy(next, source, size);
}

void sbt_random(void *to, size_t size)
{
    TEE_GenerateRandom(to, size);
}

void sbt_extend(uint8_t chain[SBT_DIGEST_BYTES], const void *bytes, size_t size)
{
    mbedtls_sha256_context state;

    mbedtls_sha256_init(&state);
    must(mbedtls_sha256_starts(&state, false));
    must(mbedtls_sha256_update(&state, chain, SBT_DIGEST_BYTES));
    must(mbedtls_sha256_update(&state, bytes, size));
    must(mbedtls_sha256_finish(&state, chain));
}

static void read_key(TEE_ObjectHandle object, uint32_t attribute, uint8_t key[SBT_KEY_BYTES])
{
    size_t size = SBT_KEY_BYTES;

    must(TEE_GetObjectBufferAttribute(object, attribute, key, &size));
}

static TEE_OperationHandle with_new_key(uint32_t algorithm, uint32_t mode, uint32_t type,
                                        uint32_t public_part, uint8_t public_key[SBT_KEY_BYTES])
{
    TEE_OperationHandle operation;
    TEE_ObjectHandle key;

    must(TEE_AllocateTransientObject(type, CURVE_BITS, &key));
    must(TEE_GenerateKey(key, CURVE_BITS, NULL, 0));
    read_key(key, public_part, public_key);
    must(TEE_AllocateOperation(&operation, algorithm, mode, CURVE_BITS));
    must(TEE_SetOperationKey(operation, key));
    TEE_FreeTransientObject(key);
    return operation;
}

bool sbt_agree(const uint8_t theirs[SBT_KEY_BYTES], uint8_t ours[SBT_KEY_BYTES],
               uint8_t shared[SBT_KEY_BYTES])
{
    TEE_OperationHandle agreeing =
        with_new_key(TEE_ALG_X25519, TEE_MODE_DERIVE, TEE_TYPE_X25519_KEYPAIR,
                     TEE_ATTR_X25519_PUBLIC_VALUE, ours);
    TEE_ObjectHandle secret;
    TEE_Attribute peer;
    uint8_t any_bit = 0;

    TEE_InitRefAttribute(&peer, TEE_ATTR_X25519_PUBLIC_VALUE, theirs, SBT_KEY_BYTES);
    must(TEE_AllocateTransientObject(TEE_TYPE_GENERIC_SECRET, CURVE_BITS, &secret));
    TEE_DeriveKey(agreeing, &peer, 1, secret);
    read_key(secret, TEE_ATTR_SECRET_VALUE, shared);
    TEE_FreeTransientObject(secret);
    TEE_FreeOperation(agreeing);
    for (size_t n = 0; n < SBT_KEY_BYTES; n++)
        any_bit |= shared[n];
    return any_bit;
}

void sbt_new_signer(uint8_t public_key[SBT_KEY_BYTES])
{
    signing = with_new_key(TEE_ALG_ED25519, TEE_MODE_SIGN, TEE_TYPE_ED25519_KEYPAIR,
                           TEE_ATTR_ED25519_PUBLIC_VALUE, public_key);
}

void sbt_sign(const uint8_t digest[SBT_DIGEST_BYTES], uint8_t signature[SBT_SIGNATURE_BYTES])
{
    size_t size = SBT_SIGNATURE_BYTES;

    must(TEE_AsymmetricSignDigest(signing, NULL, 0, digest, SBT_DIGEST_BYTES, signature, &size));
}

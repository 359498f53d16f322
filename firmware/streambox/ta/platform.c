// SPDX-License-Identifier: Apache-2.0
// The cryptography is OP-TEE's own, and that of the Mbed TLS in its kit.
#include "../core/platform.h"

#include <mbedtls/chachapoly.h>
#include <tee_internal_api.h>

#define CURVE_BITS 256

static TEE_OperationHandle hashing, signing;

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

void sbt_random(void *to, size_t size)
{
    TEE_GenerateRandom(to, size);
}

void sbt_hash(const void *first, size_t first_size, const void *second, size_t second_size,
              uint8_t digest[SBT_DIGEST_BYTES])
{
    size_t size = SBT_DIGEST_BYTES;

    if (!hashing)
        must(TEE_AllocateOperation(&hashing, TEE_ALG_SHA512, TEE_MODE_DIGEST, 0));
    TEE_DigestUpdate(hashing, first, first_size);
    must(TEE_DigestDoFinal(hashing, second, second_size, digest, &size));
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

static void start_cipher(mbedtls_chachapoly_context *cipher, const uint8_t *key)
{
    mbedtls_chachapoly_init(cipher);
    must(mbedtls_chachapoly_setkey(cipher, key));
}

void sbt_seal(const struct sbt_envelope *envelope, uint8_t tag[SBT_TAG_BYTES])
{
    mbedtls_chachapoly_context cipher;

    start_cipher(&cipher, envelope->key);
    must(mbedtls_chachapoly_encrypt_and_tag(&cipher, envelope->body_size, envelope->nonce,
                                            envelope->header, envelope->header_size, envelope->body,
                                            envelope->body, tag));
    mbedtls_chachapoly_free(&cipher);
}

bool sbt_unseal(const struct sbt_envelope *envelope, const uint8_t tag[SBT_TAG_BYTES])
{
    mbedtls_chachapoly_context cipher;

    start_cipher(&cipher, envelope->key);

    int failure = mbedtls_chachapoly_auth_decrypt(&cipher, envelope->body_size, envelope->nonce,
                                                  envelope->header, envelope->header_size, tag,
                                                  envelope->body, envelope->body);

    mbedtls_chachapoly_free(&cipher);
    return !failure;
}

// SPDX-License-Identifier: Apache-2.0
#include "application.h"

#include <asm/unistd.h>
#include <secure/memory.h>
#include <secure/payload.h>
#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_generichash.h>
#include <sodium/crypto_kx.h>
#include <sodium/crypto_sign_ed25519.h>
#include <sodium/utils.h>
#include <string.h>

#define CACHE_LINE_BYTES 64

SECURE_DATA(lab_key);

static uint8_t device_public[crypto_kx_PUBLICKEYBYTES], device_secret[crypto_kx_SECRETKEYBYTES];

// The board has no fuses to keep one in, so it is new at each boot.
const uint8_t *application_device_key(void)
{
    static bool exists;

    if (!exists)
        crypto_kx_keypair(device_public, device_secret);
    exists = true;
    return device_public;
}

// The rest of the manifest is authenticated with it, so the key cannot be moved to another.
static bool unwrap_key(struct application *application)
{
    static const uint8_t nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
    const struct manifest_header *header = application->manifest.header;
    uint8_t wrapping[crypto_kx_SESSIONKEYBYTES], unused[crypto_kx_SESSIONKEYBYTES];
    bool is_ours = !crypto_kx_server_session_keys(unused, wrapping, application_device_key(),
                                                  device_secret, header->sender_key) &&
                   !crypto_aead_chacha20poly1305_ietf_decrypt(
                       application->key, NULL, NULL, header->wrapped_key,
                       sizeof(header->wrapped_key), (const uint8_t *)&header->flags,
                       application->manifest.signed_bytes - offsetof(struct manifest_header, flags),
                       nonce, wrapping);

    sodium_memzero(wrapping, sizeof(wrapping));
    return is_ours;
}

static secure_result check(void *bytes, size_t size, struct application **accepted)
{
    struct manifest manifest;
    struct application *application;

    if (!manifest_read(&manifest, bytes, size))
        return SECURE_ERROR_BAD_FORMAT;
    if (lab_key_end - lab_key != crypto_sign_ed25519_PUBLICKEYBYTES ||
        crypto_sign_ed25519_verify_detached((uint8_t *)bytes + manifest.signed_bytes, bytes,
                                            manifest.signed_bytes, lab_key))
        return SECURE_ERROR_SECURITY;
    if (manifest.header->flags & MANIFEST_ENCRYPTS_MEMORY && !pages_can_encrypt())
        return SECURE_ERROR_BAD_STATE;
    application = secure_alloc(sizeof(*application) + manifest.header->hash_count * sizeof(void *));
    if (!application)
        return SECURE_ERROR_OUT_OF_MEMORY;
    *application = (struct application){.references = 1, .bytes = bytes, .manifest = manifest};
    if (!unwrap_key(application)) {
        secure_free(application);
        return SECURE_ERROR_ACCESS_DENIED;
    }
    *accepted = application;
    return SECURE_OK;
}

secure_result application_accept(const struct secure_param *manifest, struct application **accepted)
{
    void *bytes = secure_alloc(manifest->size + 1);
    secure_result result = bytes ? SECURE_ERROR_BAD_PARAMETERS : SECURE_ERROR_OUT_OF_MEMORY;

    if (bytes && secure_copy_in(bytes, manifest, 0, manifest->size))
        result = check(bytes, manifest->size, accepted);
    if (result != SECURE_OK)
        secure_free(bytes);
    return result;
}

struct application *application_hold(struct application *application)
{
    application->references++;
    return application;
}

void application_release(struct application *application)
{
    if (--application->references)
        return;
    for (uint32_t i = 0; i < application->manifest.header->hash_count; i++)
        if (application->pages[i])
            page_release(application->pages[i]);
    sodium_memzero(application->key, sizeof(application->key));
    secure_free(application->bytes);
    secure_free(application);
}

bool application_encrypts_memory(const struct application *application)
{
    return application->manifest.header->flags & MANIFEST_ENCRYPTS_MEMORY;
}

uint32_t application_pages(const struct application *application, uint32_t file)
{
    return manifest_pages(&application->manifest.files[file]);
}

struct page *application_page(const struct application *application, uint32_t file, uint32_t number)
{
    return application->pages[application->manifest.files[file].first_hash + number];
}

void make_runnable(const uint8_t frame[SHADOW_PAGE])
{
    for (size_t offset = 0; offset < SHADOW_PAGE; offset += CACHE_LINE_BYTES)
        __asm__ volatile("dc cvau, %0" ::"r"(frame + offset) : "memory");
    __asm__ volatile("dsb ish; ic ialluis; dsb ish; isb" ::: "memory");
}

void application_admit(struct application *application, uint32_t file, uint32_t number,
                       const uint8_t bytes[SHADOW_PAGE])
{
    uint32_t index = application->manifest.files[file].first_hash + number;
    uint8_t hash[MANIFEST_HASH_BYTES];
    struct page *page;

    crypto_generichash(hash, sizeof(hash), bytes, SHADOW_PAGE, NULL, 0);
    if (memcmp(hash, application->manifest.hashes[index], sizeof(hash)))
        fail("public-page");
    if (application->pages[index])
        return;
    page = application->pages[index] = page_create(PAGE_PUBLIC, 0);
    make_runnable(memcpy(page->frame, bytes, SHADOW_PAGE));
}

const uint8_t *application_read(struct application *application, uint32_t file, uint32_t number,
                                int descriptor)
{
    if (!application_page(application, file, number)) {
        uint64_t offset = (uint64_t)number * SHADOW_PAGE;
        int64_t size = CALL(__NR_pread64, descriptor, data_address(0), SHADOW_PAGE, offset);

        if (size < 0 || size > SHADOW_PAGE)
            fail("public-page");
        data_get(memset(scratch_page, 0, SHADOW_PAGE), 0, size);
        application_admit(application, file, number, scratch_page);
    }
    return application_page(application, file, number)->frame;
}

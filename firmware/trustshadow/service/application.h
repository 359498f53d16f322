// SPDX-License-Identifier: Apache-2.0
// A manifest that has been accepted, with the key that it wraps and the public pages seen so far.
#pragma once

#include "manifest.h"
#include "pages.h"

#define APPLICATION_KEY_BYTES 32

struct application {
    unsigned references;
    void *bytes;
    struct manifest manifest;
    uint8_t key[APPLICATION_KEY_BYTES];
    struct page *pages[]; // By hash
};

const uint8_t *application_device_key(void);

// With one reference. SECURE_ERROR_SECURITY is for the signature, and ACCESS_DENIED for the key.
secure_result application_accept(const struct secure_param *manifest,
                                 struct application **accepted);
struct application *application_hold(struct application *application);
void application_release(struct application *application);

bool application_encrypts_memory(const struct application *application);
uint32_t application_pages(const struct application *application, uint32_t file);

// NULL until it has been admitted.
struct page *application_page(const struct application *application, uint32_t file,
                              uint32_t number);
// Keeps a copy of these bytes, which lie in secure RAM, or ends the process if their hash is wrong.
void application_admit(struct application *application, uint32_t file, uint32_t number,
                       const uint8_t bytes[SHADOW_PAGE]);
// The same, from a descriptor of the file.
const uint8_t *application_read(struct application *application, uint32_t file, uint32_t number,
                                int descriptor);

// Before the program may run what the runtime has written there.
void make_runnable(const uint8_t frame[SHADOW_PAGE]);

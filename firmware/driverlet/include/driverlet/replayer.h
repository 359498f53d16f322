// SPDX-License-Identifier: Apache-2.0
// Replays templates. It knows no device: all that it does to one is in the signed templates.
// One call runs at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "driverlet/report.h"

#define DRIVERLET_TEMPLATES_MAX 64
// Tries at a request, each after a reset unless the device is known to be ready.
#define DRIVERLET_ATTEMPTS 3

struct driverlet_argument {
    const char *name;
    uint64_t value;
};

struct driverlet_request {
    const char *device;
    const struct driverlet_argument *arguments;
    size_t argument_count;
    void *buffer; // What the template's copies read or write
    size_t size;
};

// Checks the structure, then the signature against `key_count` public keys, then the bounds. The
// bytes must last and not change. A template replaces one of the same name, whose bytes are then
// left in `*replaced`. No device is touched.
enum driverlet_status driverlet_load(const void *bytes, size_t size, const uint8_t *keys,
                                     size_t key_count, const void **replaced);

// Replays the template whose constraints the arguments meet. The device is touched only if there
// is one, and it stays within the buffer. After a failure the buffer may hold anything.
enum driverlet_status driverlet_call(const struct driverlet_request *request,
                                     struct driverlet_report *report);

// Something else has driven the devices, so each is reset before its next request.
void driverlet_forget_devices(void);

// SPDX-License-Identifier: Apache-2.0
#include "disk.h"

#include "driverlet/services.h"
#include "recording_layout.h"
#include "secure/log.h"
#include "secure/payload.h"

#define SIZE_DIGITS 10

SECURE_DATA(lab_key);
SECURE_DATA(templates);

static enum driverlet_status load(const void *bytes, size_t size, const void **replaced)
{
    size_t key_count = (size_t)(lab_key_end - lab_key) / RECORDING_KEY_BYTES;

    return driverlet_load(bytes, size, lab_key, key_count, replaced);
}

// system.mk puts each template after its size.
static void load_built_in(void)
{
    static const uint8_t *next = templates;
    const void *replaced;

    for (unsigned number = 1; next < templates_end; number++) {
        size_t size = 0;

        for (unsigned i = 0; i < SIZE_DIGITS; i++)
            size = size * 10 + (*next++ - '0');
        if (load(next, size, &replaced) != DRIVERLET_OK)
            secure_log("built-in template %u is refused", number);
        next += size;
    }
}

enum driverlet_status disk_load(const void *bytes, size_t size, const void **replaced)
{
    enum driverlet_status status;

    load_built_in();
    status = load(bytes, size, replaced);
    if ((uintptr_t)*replaced - (uintptr_t)templates < (size_t)(templates_end - templates))
        *replaced = NULL;
    return status;
}

enum driverlet_status disk_transfer(const char *device, bool write, uint64_t sector,
                                    uint32_t blocks, void *data, struct driverlet_report *report)
{
    struct driverlet_argument arguments[] = {
        {"write", write},
        {"blocks", blocks},
        {"sector", sector},
    };
    struct driverlet_request request = {
        .device = device,
        .arguments = arguments,
        .argument_count = sizeof(arguments) / sizeof(*arguments),
        .buffer = data,
        .size = (size_t)blocks * DRIVERLET_BLOCK_BYTES,
    };
    struct driverlet_report unwanted;

    load_built_in();
    return driverlet_call(&request, report ? report : &unwanted);
}

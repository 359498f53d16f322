// SPDX-License-Identifier: Apache-2.0
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "tool.h"

#define TEMPLATE_MAX_BYTES (1 << 20)

const char *status_name(uint32_t status)
{
    static const char *const names[] = {
        [DRIVERLET_OK] = "ok",
        [DRIVERLET_UNTRUSTED] = "untrusted",
        [DRIVERLET_MALFORMED] = "malformed",
        [DRIVERLET_OUT_OF_BOUNDS] = "out-of-bounds",
        [DRIVERLET_NO_ROOM] = "no-room",
        [DRIVERLET_NOT_COVERED] = "not-covered",
        [DRIVERLET_DIVERGED] = "diverged",
    };

    return status <= DRIVERLET_DIVERGED ? names[status] : "unknown";
}

static uint32_t load(const char *path)
{
    static char bytes[TEMPLATE_MAX_BYTES + 1];
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_MEMREF_TEMP_INPUT, TEEC_VALUE_OUTPUT, 0, 0),
        .params[0].tmpref.buffer = bytes,
    };
    FILE *file = fopen(path, "rb");

    if (!file)
        err(EXIT_BAD_INPUT, "%s", path);
    operation.params[0].tmpref.size = fread(bytes, 1, sizeof(bytes), file);
    fclose(file);
    if (operation.params[0].tmpref.size > TEMPLATE_MAX_BYTES ||
        secure_call(BENCH_LOAD, &operation) != TEEC_SUCCESS)
        return DRIVERLET_NO_ROOM;
    return operation.params[1].value.a;
}

int load_templates(int count, char **paths)
{
    bool all_loaded = true;

    secure_connect((TEEC_UUID)BENCH_UUID);
    for (int i = 0; i < count; i++) {
        uint32_t status = load(paths[i]);

        printf("%s %s\n", status_name(status), paths[i]);
        all_loaded &= status == DRIVERLET_OK;
    }
    return all_loaded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int forget_devices(void)
{
    secure_connect((TEEC_UUID)BENCH_UUID);
    return secure_call(BENCH_FORGET, NULL) == TEEC_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}

int print_size(void)
{
    TEEC_Operation operation = {.paramTypes = TEEC_PARAM_TYPES(TEEC_VALUE_OUTPUT, 0, 0, 0)};

    secure_connect((TEEC_UUID)BENCH_UUID);
    if (secure_call(BENCH_SIZE, &operation) != TEEC_SUCCESS)
        return EXIT_FAILURE;
    printf("%u\n", operation.params[0].value.a);
    return EXIT_SUCCESS;
}

// SPDX-License-Identifier: Apache-2.0
// The service through which experiments drive the replayer.
#include "disk.h"
#include "driverlet/services.h"
#include "secure/clock.h"
#include "secure/memory.h"
#include "secure/payload.h"
#include "secure/service.h"

static secure_result load(struct secure_param params[SECURE_PARAMS])
{
    const void *replaced = NULL;
    size_t size = params[0].size;
    void *bytes;

    if (!secure_params_are(params, SECURE_MEMORY_IN, SECURE_VALUE_OUT, SECURE_NONE, SECURE_NONE))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (!(bytes = secure_alloc(size + 1)))
        return SECURE_ERROR_OUT_OF_MEMORY;
    params[1].a = secure_copy_in(bytes, &params[0], 0, size) ? disk_load(bytes, size, &replaced)
                                                             : DRIVERLET_MALFORMED;
    secure_free(params[1].a == DRIVERLET_OK ? (void *)replaced : bytes);
    return SECURE_OK;
}

static secure_result request(struct secure_param params[SECURE_PARAMS])
{
    static _Alignas(16) uint8_t data[DRIVERLET_BLOCKS_MAX * DRIVERLET_BLOCK_BYTES];
    struct bench_exchange it;
    enum driverlet_status status;
    uint64_t start_us;
    size_t size;

    if (!secure_copy_in(&it, &params[0], 0, sizeof(it)) || it.blocks > DRIVERLET_BLOCKS_MAX)
        return SECURE_ERROR_BAD_PARAMETERS;
    size = (size_t)it.blocks * DRIVERLET_BLOCK_BYTES;
    it.device[sizeof(it.device) - 1] = '\0';
    if (!secure_params_are(params, SECURE_MEMORY_INOUT,
                           it.write ? SECURE_MEMORY_IN : SECURE_MEMORY_OUT, SECURE_NONE,
                           SECURE_NONE) ||
        params[1].size != size || (it.write && !secure_copy_in(data, &params[1], 0, size)))
        return SECURE_ERROR_BAD_PARAMETERS;
    start_us = secure_now_us();
    status = disk_transfer(it.device, it.write, it.sector, it.blocks, data, &it.report);
    it.took_us = secure_now_us() - start_us;
    if (status == DRIVERLET_OK && !it.write && !secure_copy_out(&params[1], 0, data, size))
        return SECURE_ERROR_BAD_PARAMETERS;
    return secure_copy_out(&params[0], 0, &it, sizeof(it)) ? SECURE_OK : SECURE_ERROR_GENERIC;
}

static secure_result invoke(void *session, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    (void)session;
    switch (command) {
    case BENCH_LOAD:
        return load(params);
    case BENCH_REQUEST:
        return request(params);
    case BENCH_FORGET:
        driverlet_forget_devices();
        return SECURE_OK;
    case BENCH_SIZE:
        params[0].a = (uint32_t)secure_measured_bytes;
        return SECURE_OK;
    default:
        return SECURE_ERROR_NOT_SUPPORTED;
    }
}

SECURE_SERVICE(bench, .uuid = BENCH_UUID, .invoke = invoke);

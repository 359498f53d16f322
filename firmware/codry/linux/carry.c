// SPDX-License-Identifier: Apache-2.0
// The client's Linux, which only carries frames that it cannot read.
#include <codry/service.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <tee_client_api.h>

#include "commands.h"
#include "frames.h"

static TEEC_Context context;
static TEEC_Session session;
static TEEC_SharedMemory given = {.size = MOST_FRAME_BYTES, .flags = TEEC_MEM_INPUT};
static TEEC_SharedMemory taken = {.size = MOST_FRAME_BYTES, .flags = TEEC_MEM_OUTPUT};

// Before /dev/gpurip is closed, and others can try for the GPU.
static void close_session(void)
{
    TEEC_CloseSession(&session);
}

static void open_session(void)
{
    TEEC_Result result = TEEC_InitializeContext(NULL, &context);

    if (result == TEEC_SUCCESS)
        result = TEEC_OpenSession(&context, &session, &(TEEC_UUID)CODRY_UUID, TEEC_LOGIN_PUBLIC,
                                  NULL, NULL, NULL);
    if (result == TEEC_ERROR_BUSY)
        errx(1, "Another recording is under way.");
    if (result != TEEC_SUCCESS)
        errx(1, "No GPUShim answers (%#x). Be root, on codry-client.", result);
    atexit(close_session);
    if (TEEC_AllocateSharedMemory(&context, &given) || TEEC_AllocateSharedMemory(&context, &taken))
        errx(1, "No memory can be shared with the secure world.");
}

// `*size` goes in as that of what is given, and comes back as that of what is taken.
static enum codry_progress call(enum codry_command command, size_t *size)
{
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_VALUE_INOUT, TEEC_MEMREF_PARTIAL_INPUT,
                                       TEEC_MEMREF_PARTIAL_OUTPUT, TEEC_NONE),
        .params = {[1] = {.memref = {&given, *size, 0}}, {.memref = {&taken, taken.size, 0}}},
    };
    TEEC_Result result = TEEC_InvokeCommand(&session, command, &operation, NULL);

    if (result != TEEC_SUCCESS)
        errx(1, "The secure world answers %#x.", result);
    *size = operation.params[2].memref.size;
    return operation.params[0].value.a;
}

void run_identify(void)
{
    size_t size = 0;

    open_session();
    call(CODRY_IDENTIFY, &size);
    for (size_t n = 0; n < size; n++)
        printf("%02x", ((uint8_t *)taken.buffer)[n]);
    putchar('\n');
}

void run_carry(uint32_t patience_s)
{
    enum codry_progress progress = CODRY_LISTENS;

    // Linux would take a bus error if it touched the GPU meanwhile.
    if (open("/dev/gpurip", O_RDWR | O_CLOEXEC) < 0)
        err(1, "The GPU cannot be kept from Linux's other programs: /dev/gpurip");
    open_session();
    frames_start(patience_s);
    while (progress != CODRY_ENDED) {
        size_t size = progress == CODRY_LISTENS ? frames_receive(given.buffer) : 0;

        progress = call(CODRY_EXCHANGE, &size);
        if (progress == CODRY_FAILED)
            errx(1, "%.*s", (int)size, (const char *)taken.buffer);
        if (size)
            frames_send(taken.buffer, size);
    }
}

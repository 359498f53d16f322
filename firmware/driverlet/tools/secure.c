// SPDX-License-Identifier: Apache-2.0
// The one session that the program has with the secure world.
#include <err.h>
#include <stdlib.h>

#include "tool.h"

static TEEC_Context context;
static TEEC_Session session;

void secure_connect(TEEC_UUID service)
{
    uint32_t origin;
    TEEC_Result result = TEEC_InitializeContext(NULL, &context);

    if (result == TEEC_SUCCESS)
        result =
            TEEC_OpenSession(&context, &session, &service, TEEC_LOGIN_PUBLIC, NULL, NULL, &origin);
    if (result != TEEC_SUCCESS)
        errx(EXIT_FAILURE, "the secure world has no such service (%#x)", result);
}

void *secure_share(TEEC_SharedMemory *shared, size_t size)
{
    *shared = (TEEC_SharedMemory){.size = size, .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};
    if (TEEC_AllocateSharedMemory(&context, shared) != TEEC_SUCCESS)
        errx(EXIT_FAILURE, "cannot share %zu bytes with the secure world", size);
    return shared->buffer;
}

TEEC_Result secure_call(uint32_t command, TEEC_Operation *operation)
{
    uint32_t origin;
    TEEC_Result result = TEEC_InvokeCommand(&session, command, operation, &origin);

    if (result != TEEC_SUCCESS && origin != TEEC_ORIGIN_TRUSTED_APP)
        errx(EXIT_FAILURE, "the call did not reach the service (%#x)", result);
    return result;
}

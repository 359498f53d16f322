// SPDX-License-Identifier: Apache-2.0
// The data plane as a trusted application. Each command takes a question, an answer and a buffer.
#include <string.h>
#include <tee_internal_api.h>
#include <tee_internal_api_extensions.h>

#include "../core/plane.h"

static struct sbt_plane plane;
static void *memory;

static bool has_sizes(const TEE_Param params[4], size_t question, size_t answer)
{
    return params[0].memref.size == question && params[1].memref.size == answer;
}

static TEE_Result start(TEE_Param params[4])
{
    struct sbt_settings settings;
    struct sbt_hello hello;

    if (memory || !has_sizes(params, sizeof(settings), sizeof(hello)))
        return TEE_ERROR_BAD_PARAMETERS;
    memcpy(&settings, params[0].memref.buffer, sizeof(settings));
    if (!(memory = tee_map_zi(settings.memory_bytes, 0)))
        return TEE_ERROR_OUT_OF_MEMORY;
    if (sbt_start(&plane, &settings, memory, &hello) != SBT_OK)
        return TEE_ERROR_BAD_PARAMETERS;
    memcpy(params[1].memref.buffer, &hello, sizeof(hello));
    return TEE_SUCCESS;
}

static TEE_Result invoke(TEE_Param params[4])
{
    struct sbt_request request;
    struct sbt_reply reply;

    if (!has_sizes(params, sizeof(request), sizeof(reply)))
        return TEE_ERROR_BAD_PARAMETERS;
    memcpy(&request, params[0].memref.buffer, sizeof(request));
    sbt_invoke(&plane, &request, &reply, params[2].memref.buffer, params[2].memref.size);
    memcpy(params[1].memref.buffer, &reply, sizeof(reply));
    return TEE_SUCCESS;
}

TEE_Result TA_InvokeCommandEntryPoint(void *session, uint32_t command, uint32_t types,
                                      TEE_Param params[4])
{
    (void)session;
    if (types != TEE_PARAM_TYPES(TEE_PARAM_TYPE_MEMREF_INPUT, TEE_PARAM_TYPE_MEMREF_OUTPUT,
                                 TEE_PARAM_TYPE_MEMREF_INOUT, TEE_PARAM_TYPE_NONE))
        return TEE_ERROR_BAD_PARAMETERS;
    if (command == SBT_TA_START)
        return start(params);
    return command == SBT_TA_INVOKE ? invoke(params) : TEE_ERROR_NOT_SUPPORTED;
}

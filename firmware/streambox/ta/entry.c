// SPDX-License-Identifier: Apache-2.0
// The data plane as a trusted application. Each command takes a question, which its answer
// replaces, and a buffer. OP-TEE maps both for each call, so there are no more.
#include <string.h>
#include <tee_internal_api.h>
#include <tee_internal_api_extensions.h>

#include "../core/plane.h"

static struct sbt_plane plane;
static void *memory;

static TEE_Result start(void *talk)
{
    struct sbt_settings settings;
    struct sbt_hello hello;

    if (memory)
        return TEE_ERROR_BAD_STATE;
    memcpy(&settings, talk, sizeof(settings));
    if (!(memory = tee_map_zi(settings.memory_bytes, 0)))
        return TEE_ERROR_OUT_OF_MEMORY;
    if (sbt_start(&plane, &settings, memory, &hello) != SBT_OK)
        return TEE_ERROR_BAD_PARAMETERS;
    memcpy(talk, &hello, sizeof(hello));
    return TEE_SUCCESS;
}

static TEE_Result invoke(void *talk, void *buffer, size_t buffer_size)
{
    struct sbt_request request;
    struct sbt_reply reply;

    memcpy(&request, talk, sizeof(request));
    sbt_invoke(&plane, &request, &reply, buffer, buffer ? buffer_size : 0);
    memcpy(talk, &reply, sizeof(reply));
    return TEE_SUCCESS;
}

TEE_Result TA_InvokeCommandEntryPoint(void *session, uint32_t command, uint32_t types,
                                      TEE_Param params[4])
{
    (void)session;
    if (types != TEE_PARAM_TYPES(TEE_PARAM_TYPE_MEMREF_INOUT, TEE_PARAM_TYPE_MEMREF_INOUT,
                                 TEE_PARAM_TYPE_NONE, TEE_PARAM_TYPE_NONE) ||
        !params[0].memref.buffer || params[0].memref.size != sizeof(union sbt_talk))
        return TEE_ERROR_BAD_PARAMETERS;
    if (command == SBT_TA_START)
        return start(params[0].memref.buffer);
    if (command == SBT_TA_INVOKE)
        return invoke(params[0].memref.buffer, params[1].memref.buffer, params[1].memref.size);
    return TEE_ERROR_NOT_SUPPORTED;
}

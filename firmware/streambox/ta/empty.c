// SPDX-License-Identifier: Apache-2.0
// In place of entry.c, this shows how large OP-TEE's kit makes an application that does nothing.
#include <tee_internal_api.h>

TEE_Result TA_InvokeCommandEntryPoint(void *session, uint32_t command, uint32_t types,
                                      TEE_Param params[4])
{
    (void)session, (void)command, (void)types, (void)params;
    return TEE_ERROR_NOT_SUPPORTED;
}

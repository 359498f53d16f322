// SPDX-License-Identifier: Apache-2.0
// What libsodium expects of its own core.c and of glibc.
#include <tee_internal_api.h>

void sodium_misuse(void)
{
    TEE_Panic(TEE_ERROR_BAD_PARAMETERS);
}

void __assert_fail(const char *claim, const char *file, unsigned line, const char *function)
{
    (void)claim, (void)file, (void)function;
    TEE_Panic(line);
}

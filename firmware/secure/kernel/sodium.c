// SPDX-License-Identifier: Apache-2.0
// What libsodium expects of its own core.c and of a C library.
#include <assert.h>
#include <errno.h>
#include <secure/log.h>
#include <sodium/core.h>
#include <stdlib.h>

void sodium_misuse(void)
{
    secure_panic("libsodium was misused from %p", __builtin_return_address(0));
}

void abort(void)
{
    secure_panic("abort from %p", __builtin_return_address(0));
}

void __assert_fail(const char *claim, const char *file, unsigned line, const char *function)
{
    secure_panic("%s:%u: %s wants %s", file, line, function, claim);
}

int *__errno_location(void)
{
    static int error;

    return &error;
}

// SPDX-License-Identifier: Apache-2.0
#include "failure.h"

#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

void fail(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    verrx(1, format, values);
}

void refuse(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    verrx(2, format, values);
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory)
        fail("There is no memory left.");
    return memory;
}

// SPDX-License-Identifier: Apache-2.0
#include "common.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[ERROR_BYTES];

const char *sti_error(void)
{
    return message;
}

enum sti_status fail(enum sti_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

enum sti_status fail_as_damaged(const char *what)
{
    return fail(STI_BAD_FILE, "The shard file is damaged, in %s. Copy or prepare it again.", what);
}

enum sti_status fail_for_memory(void)
{
    return fail(STI_SYSTEM, "There is not enough memory. Try a smaller buffer, or fewer bits.");
}

// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "format.h"

static char text[200];

static void put(char character)
{
    text[strlen(text)] = character;
}

static const char *formatted(const char *format, ...)
{
    va_list arguments;

    memset(text, 0, sizeof(text));
    va_start(arguments, format);
    format_text(put, format, arguments);
    va_end(arguments);
    return text;
}

#define AGREES_WITH_PRINTF(...)                                                                    \
    (snprintf(expected, sizeof(expected), __VA_ARGS__),                                            \
     assert(!strcmp(formatted(__VA_ARGS__), expected)))

int main(void)
{
    char expected[sizeof(text)];

    AGREES_WITH_PRINTF("%d %d %u %x", 0, INT_MIN, UINT_MAX, 0xbeefu);
    AGREES_WITH_PRINTF("%ld %llu %zx", LONG_MIN, ULLONG_MAX, sizeof(text));
    AGREES_WITH_PRINTF("%08x|%5d|%05d|%2u|%016lx", 0xabu, -7, -7, 12345u, 1ul << 40);
    AGREES_WITH_PRINTF("%s %c %p 100%%", "%d", 'x', (void *)text);
    assert(!strcmp(formatted("%d %f %s", 1, 2.0, "three"), "1 %f %s"));
    assert(!strcmp(formatted("%s 5%", NULL), "(null) 5%"));
}

// SPDX-License-Identifier: Apache-2.0
#include "format.h"

#include <stdbool.h>
#include <stdint.h>

static void put_text(void (*put)(char), const char *text)
{
    while (*text)
        put(*text++);
}

static void put_number(void (*put)(char), uint64_t number, unsigned base, bool is_negative,
                       int width, char padding)
{
    char digits[20];
    int count = 0;

    do
        digits[count++] = "0123456789abcdef"[number % base];
    while (number /= base);
    if (is_negative && padding == '0')
        put('-');
    for (int i = count + is_negative; i < width; i++)
        put(padding);
    if (is_negative && padding != '0')
        put('-');
    while (count)
        put(digits[--count]);
}

void format_text(void (*put)(char), const char *format, va_list arguments)
{
    for (; *format; format++) {
        const char *start = format;
        bool is_long = false;
        int width = 0;
        int64_t number;
        char padding;

        if (*format != '%') {
            put(*format);
            continue;
        }
        padding = *++format == '0' ? '0' : ' ';
        for (; *format >= '0' && *format <= '9'; format++)
            width = width * 10 + (*format - '0');
        for (; *format == 'l' || *format == 'z'; format++)
            is_long = true;
        switch (*format) {
        case 'd':
            number = is_long ? va_arg(arguments, int64_t) : va_arg(arguments, int);
            put_number(put, number < 0 ? -(uint64_t)number : (uint64_t)number, 10, number < 0,
                       width, padding);
            break;
        case 'u':
        case 'x':
            put_number(put, is_long ? va_arg(arguments, uint64_t) : va_arg(arguments, unsigned),
                       *format == 'u' ? 10 : 16, false, width, padding);
            break;
        case 'p':
            put_text(put, "0x");
            put_number(put, (uintptr_t)va_arg(arguments, void *), 16, false, 0, padding);
            break;
        case 's':
            start = va_arg(arguments, const char *);
            put_text(put, start ? start : "(null)");
            break;
        case 'c':
            put((char)va_arg(arguments, int));
            break;
        case '%':
            put('%');
            break;
        default:
            put_text(put, start);
            return;
        }
    }
}

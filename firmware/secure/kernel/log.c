// SPDX-License-Identifier: Apache-2.0
#include <secure/clock.h>
#include <secure/device.h>
#include <secure/log.h>

#include "board.h"
#include "format.h"
#include "kernel.h"

#define UARTDR 0x00
#define UARTFR 0x18
#define UARTFR_TXFF (1u << 5)
// Linux shares the UART, and may have stopped it.
#define PATIENCE_US 10000

static void put(char character)
{
    volatile void *uart = (volatile void *)board.uart;
    uint64_t deadline_us = secure_deadline_us(PATIENCE_US);

    while (secure_read32(uart, UARTFR) & UARTFR_TXFF)
        if (secure_is_past(deadline_us))
            return;
    secure_write32(uart, UARTDR, (uint8_t)character);
}

void log_line(const char *prefix, const char *format, va_list arguments)
{
    while (*prefix)
        put(*prefix++);
    format_text(put, format, arguments);
    put('\r');
    put('\n');
}

void secure_log(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    log_line("secure: ", format, arguments);
    va_end(arguments);
}

// SPDX-License-Identifier: Apache-2.0
// A PL011, at the rate that the boot loader has set.
#include "machine.h"

#define UART 0x09000000
#define UARTDR (UART + 0x00)
#define UARTFR (UART + 0x18)
#define UARTFR_TXFF (1u << 5)
#define UARTCR (UART + 0x30)
#define UARTCR_UARTEN_TXE 0x101u
#define UARTIMSC (UART + 0x38)

void uart_start(void)
{
    write32(UARTIMSC, 0);
    write32(UARTCR, read32(UARTCR) | UARTCR_UARTEN_TXE);
}

void uart_put(char character)
{
    if (character == '\n')
        uart_put('\r');
    while (read32(UARTFR) & UARTFR_TXFF)
        continue;
    write32(UARTDR, (uint8_t)character);
}

// SPDX-License-Identifier: Apache-2.0
// Devices' registers and interrupts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Maps registers for good, by the CPU's physical address (0x3f202000 for a Pi 3's SD host). Mapping
// them again is harmless. NULL unless all of the range is where the board has devices.
volatile void *secure_map_device(uint64_t address, size_t size);

// Ordered against DMA memory, as Linux's readl and writel are.
static inline uint32_t secure_read32(const volatile void *registers, size_t offset)
{
    uint32_t value = *(const volatile uint32_t *)((const volatile uint8_t *)registers + offset);

    __asm__ volatile("dmb oshld" ::: "memory");
    return value;
}

static inline void secure_write32(volatile void *registers, size_t offset, uint32_t value)
{
    __asm__ volatile("dmb osh" ::: "memory");
    *(volatile uint32_t *)((volatile uint8_t *)registers + offset) = value;
}

// A line has the number that Linux calls its hwirq: on virt 32 + the SPI, and on rpi3
// bank << 5 | bit. There are no handlers: a service waits, then quiets the device itself.

// Sleeps until the line is asserted, or returns at once if it is already. False after `timeout_us`,
// or if there is no such line. A timeout of 0 only looks. Claims the line while it sleeps.
bool secure_interrupt_wait(unsigned line, uint64_t timeout_us);

// Keeps the line from Linux, between calls too, until it is released. False if there is no such
// line. Claim it before starting the device, unless Linux has the line disabled anyway.
bool secure_interrupt_claim(unsigned line);
void secure_interrupt_release(unsigned line);

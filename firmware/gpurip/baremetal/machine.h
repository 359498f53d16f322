// SPDX-License-Identifier: Apache-2.0
// A virt board's first core at EL1, with nothing else running. Every address is the physical one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sysreg.h"

#define RAM_START 0x40000000
// Past the device tree, and up to the program.
#define GPU_MEMORY_START 0x40200000
#define BUNDLE_START 0x50000000

extern uint8_t program_start[], code_end[], constants_end[], program_end[];
extern const uint8_t lab_key[];

static inline uint32_t read32(uintptr_t address)
{
    uint32_t value = *(volatile uint32_t *)address;

    __asm__ volatile("dmb oshld" ::: "memory");
    return value;
}

static inline void write32(uintptr_t address, uint32_t value)
{
    __asm__ volatile("dmb osh" ::: "memory");
    *(volatile uint32_t *)address = value;
}

// Moves to our own page tables, with both caches on.
void mmu_start(void);
void mmu_switch(const uint64_t *table);

void uart_start(void);
void uart_put(char character);

// No interrupt is ever taken: a masked one still ends a WFI.
void interrupts_start(void);
uint64_t timer_now_us(void);
// Until the deadline, or with `hears_gpu` until the GPU's line is asserted, which it returns.
bool sleep_until(uint64_t deadline_us, bool hears_gpu);

void port_start(void);

// start.S calls these two.
_Noreturn void run_bundle(void);
_Noreturn void report_exception(void);

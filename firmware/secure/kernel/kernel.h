// SPDX-License-Identifier: Apache-2.0
// What the kernel's files know of each other.
#pragma once

#include <stdarg.h>

#include "normal_ram.h"

// From payload.ld, each at the start of a page.
extern uint8_t code_start[], constants_start[], data_start[], bss_end[], free_start[];

// Only code can be run, and it cannot be written.
enum mapping { MAP_CODE, MAP_CONSTANTS, MAP_DATA, MAP_DMA, MAP_DEVICE, MAP_NORMAL_RAM };

// Maps the pages of a range at their physical addresses. What is mapped already stays as it is.
// False if the tables run out.
bool mmu_map(uint64_t start, uint64_t end, enum mapping mapping);
void mmu_must_map(uint64_t start, uint64_t end, enum mapping mapping);
// Maps the payload, the stacks and the UART, and turns the MMU on.
void mmu_start(void);

// Shares out the rest of secure RAM between DMA memory and the heap.
void memory_start(uintptr_t start, uintptr_t end);

void log_line(const char *prefix, const char *format, va_list arguments);

void calls_start(void);
// Fails the call in progress, and all later ones.
_Noreturn void calls_abandon(void);

// entry.S calls these.
void kernel_start(uintptr_t tree);
_Noreturn void calls_fast(uint32_t function);
_Noreturn void calls_yielding(uint32_t function, uint32_t address_high, uint32_t address_low);
_Noreturn void fault_report(uintptr_t link_register);

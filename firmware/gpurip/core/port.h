// SPDX-License-Identifier: Apache-2.0
// All that the replayer needs of the place where it runs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PORT_NEVER UINT64_MAX

enum port_bank { PORT_HUB, PORT_CORE, PORT_BRIDGE, PORT_BANKS };

// Contiguous whole pages, which the CPU and the GPU see alike.
struct port_memory {
    uint8_t *bytes;
    uint64_t bus_address;
};

// Takes the GPU from everyone else, with memory for it that need not be cleared. Returns NULL, or
// else why it could not.
const char *port_acquire(size_t size, struct port_memory *memory);
// Gives up both. Whoever gets the memory next must not find its contents.
void port_release(void);

// Ordered against that memory.
uint32_t port_read(enum port_bank bank, uint32_t offset);
void port_write(enum port_bank bank, uint32_t offset, uint32_t value);

uint64_t port_now_us(void);
// Both end at the deadline, or sooner on a preemption. True while the GPU's line is asserted.
bool port_await_interrupt(uint64_t deadline_us);
void port_sleep(uint64_t deadline_us);

// Whether somebody has asked for the GPU since this last returned true.
bool port_take_preemption(void);
// Has a timer ask for it then, in place of any earlier setting.
void port_preempt_at(uint64_t time_us);

// The CPU's memory: NULL if there is no room. Freeing takes NULL too.
void *port_alloc(size_t size);
void port_free(void *memory);
uint64_t port_peak_cpu_bytes(void);

// The next character of the report.
void port_put(char character);

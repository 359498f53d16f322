// SPDX-License-Identifier: Apache-2.0
// What the replayer needs of the place where it runs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct port_dma {
    uint8_t *memory;
    uint64_t bus_address;
    size_t size;
};

// NULL unless driverlets may drive all of these registers. It touches none.
volatile void *port_map(uint64_t address, uint64_t size);
uint32_t port_read(volatile void *registers, size_t offset);
void port_write(volatile void *registers, size_t offset, uint32_t value);
bool port_wait_interrupt(uint64_t line, uint32_t timeout_us);

// Aligned to a page, and coherent with devices.
bool port_dma_alloc(struct port_dma *dma, size_t size);
void port_dma_free(struct port_dma *dma);

uint64_t port_now_us(void);
void port_delay_us(uint64_t duration_us);
bool port_random(void *bytes, size_t size);

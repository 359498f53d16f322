// SPDX-License-Identifier: Apache-2.0
// The secure world on a virt board.
#include "port.h"

#include <gpurip/preemption_timer.h>
#include <gpurip/virt.h>
#include <secure/clock.h>
#include <secure/device.h>
#include <secure/memory.h>
#include <secure/payload.h>
#include <string.h>

// Each allocation begins with its size, and keeps the heap's alignment.
#define SIZE_BYTES 16

static volatile void *window, *claim;
static struct secure_dma dma;
static size_t allocated_bytes, peak_bytes;

const char *port_acquire(size_t size, struct port_memory *memory)
{
    if (dma.size)
        return "Another service of the secure world has the GPU.";
    window = secure_map_device(VIRT_GPU_WINDOW, PORT_BANKS * VIRT_GPU_BANK_STRIDE);
    claim = secure_map_device(VIRT_GPU_CLAIM, sizeof(uint32_t));
    if (!window || !claim)
        return "The GPU's registers cannot be mapped.";
    if (!secure_dma_alloc(&dma, size))
        return "The secure world has not so much memory for the GPU.";
    secure_interrupt_claim(VIRT_GPU_LINE);
    secure_write32(claim, 0, 1);
    *memory = (struct port_memory){dma.memory, dma.bus_address};
    return NULL;
}

void port_release(void)
{
    secure_write32(claim, 0, 0);
    secure_interrupt_release(VIRT_GPU_LINE);
    memset(dma.memory, 0, dma.size);
    secure_dma_free(&dma);
}

uint32_t port_read(enum port_bank bank, uint32_t offset)
{
    return secure_read32(window, bank * VIRT_GPU_BANK_STRIDE + offset);
}

void port_write(enum port_bank bank, uint32_t offset, uint32_t value)
{
    secure_write32(window, bank * VIRT_GPU_BANK_STRIDE + offset, value);
}

uint64_t port_now_us(void)
{
    return secure_now_us();
}

static uint64_t left_us(uint64_t deadline_us)
{
    uint64_t now_us = secure_now_us(), end_us = preemption_timer_cut(deadline_us);

    return end_us > now_us ? end_us - now_us : 0;
}

bool port_await_interrupt(uint64_t deadline_us)
{
    return secure_interrupt_wait(VIRT_GPU_LINE, left_us(deadline_us));
}

void port_sleep(uint64_t deadline_us)
{
    secure_delay_us(left_us(deadline_us));
}

void *port_alloc(size_t size)
{
    uint8_t *block = secure_alloc(SIZE_BYTES + size);

    if (!block)
        return NULL;
    *(size_t *)block = size;
    if (!allocated_bytes) // A new session
        peak_bytes = 0;
    allocated_bytes += size;
    if (allocated_bytes > peak_bytes)
        peak_bytes = allocated_bytes;
    return block + SIZE_BYTES;
}

void port_free(void *memory)
{
    uint8_t *block;

    if (!memory)
        return;
    block = (uint8_t *)memory - SIZE_BYTES;
    allocated_bytes -= *(size_t *)block;
    secure_free(block);
}

uint64_t port_peak_cpu_bytes(void)
{
    return secure_measured_bytes + peak_bytes;
}

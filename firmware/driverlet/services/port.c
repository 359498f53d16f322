// SPDX-License-Identifier: Apache-2.0
// The replayer's port to the secure kernel on a Raspberry Pi 3.
#include "port.h"

#include "secure/clock.h"
#include "secure/device.h"
#include "secure/memory.h"
#include "secure/random.h"

// The devices that are given to driverlets. No template, whoever signed it, reaches another.
static const struct {
    uint64_t address, size;
} granted[] = {
    {0x3f007000, 0x1000},  // DMA
    {0x3f202000, 0x100},   // SD host
    {0x3f980000, 0x20000}, // USB
};

volatile void *port_map(uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < sizeof(granted) / sizeof(*granted); i++)
        if (address == granted[i].address && size <= granted[i].size)
            return secure_map_device(address, size);
    return NULL;
}

uint32_t port_read(volatile void *registers, size_t offset)
{
    return secure_read32(registers, offset);
}

void port_write(volatile void *registers, size_t offset, uint32_t value)
{
    secure_write32(registers, offset, value);
}

bool port_wait_interrupt(uint64_t line, uint32_t timeout_us)
{
    return line <= UINT32_MAX && secure_interrupt_wait((unsigned)line, timeout_us);
}

bool port_dma_alloc(struct port_dma *dma, size_t size)
{
    struct secure_dma given;

    if (!secure_dma_alloc(&given, size))
        return false;
    *dma = (struct port_dma){given.memory, given.bus_address, size};
    return true;
}

void port_dma_free(struct port_dma *dma)
{
    secure_dma_free(&(struct secure_dma){dma->memory, dma->bus_address, dma->size});
}

uint64_t port_now_us(void)
{
    return secure_now_us();
}

void port_delay_us(uint64_t duration_us)
{
    secure_delay_us(duration_us);
}

bool port_random(void *bytes, size_t size)
{
    return secure_random(bytes, size);
}

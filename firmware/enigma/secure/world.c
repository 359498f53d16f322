// SPDX-License-Identifier: Apache-2.0
#include "../core/world.h"

#include <driverlet/services.h>
#include <secure/clock.h>
#include <secure/log.h>
#include <secure/memory.h>
#include <secure/random.h>

#include "../../driverlet/services/disk.h"

#define SECTORS_IN_A_BLOCK (ENIGMA_BLOCK_BYTES / DRIVERLET_BLOCK_BYTES)

static enum driverlet_status transfer(bool write, uint64_t place, uint32_t count, void *blocks)
{
    return disk_transfer(DISK_SD, write, place * SECTORS_IN_A_BLOCK, count * SECTORS_IN_A_BLOCK,
                         blocks, NULL);
}

// The templates for one block are enough. Larger ones only make it quicker.
bool world_transfer(bool write, uint32_t place, uint32_t count, void *blocks)
{
    enum driverlet_status status = transfer(write, place, count, blocks);

    if (status != DRIVERLET_NOT_COVERED)
        return status == DRIVERLET_OK;
    for (uint32_t n = 0; n < count; n++)
        if (transfer(write, place + n, 1, (uint8_t *)blocks + n * ENIGMA_BLOCK_BYTES))
            return false;
    return true;
}

uint64_t world_now_us(void)
{
    return secure_now_us();
}

// A sleep would end late by more than the differences that padding is to hide.
void world_wait_until(uint64_t time_us)
{
    while (secure_now_us() < time_us)
        continue;
}

void world_random(void *bytes, size_t size)
{
    if (!secure_random(bytes, size))
        secure_panic("Enigma has no random numbers");
}

void *world_allocate(size_t size)
{
    return secure_alloc(size);
}

void world_free(void *memory)
{
    secure_free(memory);
}

// SPDX-License-Identifier: Apache-2.0
#include "normal_ram.h"

#include <string.h>

bool normal_ram_holds(const struct normal_ram *ram, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < NORMAL_RAM_RANGES; i++)
        if (range_holds(ram->ranges[i], address, size))
            return true;
    return false;
}

bool normal_ram_read(const struct normal_ram *ram, void *to, uint64_t address, size_t size)
{
    if (!normal_ram_holds(ram, address, size))
        return false;
    memcpy(to, (const void *)(ram->mapped_at + address), size);
    // Or the compiler could read the original again, in place of the copy that was checked.
    __asm__ volatile("" ::: "memory");
    return true;
}

bool normal_ram_write(const struct normal_ram *ram, uint64_t address, const void *from, size_t size)
{
    if (!normal_ram_holds(ram, address, size))
        return false;
    memcpy((void *)(ram->mapped_at + address), from, size);
    return true;
}

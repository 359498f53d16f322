// SPDX-License-Identifier: Apache-2.0
// A board's RAM, with secure RAM in the middle. The sanitizer reports any access to that, or past
// either end.
#pragma once

#include <sanitizer/asan_interface.h>
#include <string.h>

#include "messages.h"

#define PAGE ((uint64_t)SECURE_PAGE_BYTES)
#define RAM_START 0x40000000ull
#define SECURE_START (RAM_START + 8 * PAGE)
#define SECURE_END (SECURE_START + 2 * PAGE)
#define RAM_END (SECURE_END + 8 * PAGE)

static _Alignas(PAGE) uint8_t ram[RAM_END - RAM_START];
static struct exchange exchange;

static void *at(uint64_t address)
{
    return ram + (address - RAM_START);
}

static void power_on(const struct secure_service *service)
{
    ASAN_UNPOISON_MEMORY_REGION(ram, sizeof(ram));
    memset(ram, 0, sizeof(ram));
    ASAN_POISON_MEMORY_REGION(at(SECURE_START), SECURE_END - SECURE_START);
    exchange.ram = (struct normal_ram){{{RAM_START, SECURE_START}, {SECURE_END, RAM_END}},
                                       (uintptr_t)ram - RAM_START};
    exchange.sessions = (struct session_table){.services = service, .service_count = 1};
    for (size_t i = 0; i < SHARED_REGIONS; i++)
        exchange.shared.regions[i].ram = NULL;
}

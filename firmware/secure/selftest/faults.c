// SPDX-License-Identifier: Apache-2.0
// What the MMU must not allow.
#include <secure/device.h>
#include <secure/memory.h>

#include "parts.h"
#include "selftest.h"

#define PAR_FAILED 1u
#define PAR_NON_SECURE (1u << 9)
#define RET_INSTRUCTION 0xd65f03c0

// Asks the MMU, without the fault that trying would bring.
static bool can_write_as_secure(uintptr_t address)
{
    uint64_t answer;

    __asm__ volatile("at s1e1w, %1; isb; mrs %0, par_el1" : "=r"(answer) : "r"(address));
    return !(answer & (PAR_FAILED | PAR_NON_SECURE));
}

uint32_t try_accesses(void)
{
    static int data;

    return can_write_as_secure((uintptr_t)&data) * SELFTEST_CAN_WRITE_DATA |
           can_write_as_secure((uintptr_t)try_accesses) * SELFTEST_CAN_WRITE_CODE |
           can_write_as_secure((uintptr_t)&alarm_line) * SELFTEST_CAN_WRITE_CONSTANTS |
           can_write_as_secure(0) * SELFTEST_CAN_WRITE_NULL |
           can_write_as_secure(normal_address) * SELFTEST_CAN_WRITE_NORMAL_RAM_AS_SECURE |
           (secure_map_device(normal_address, 4) || secure_map_device((uintptr_t)&data, 4)) *
               SELFTEST_CAN_MAP_RAM_AS_DEVICE;
}

static void descend(volatile uint8_t *above)
{
    volatile uint8_t frame[1000];

    frame[0] = *above;
    if (frame[0])
        descend(frame);
    *above = frame[0];
}

void commit_fault(uint32_t fault)
{
    uint32_t *code = secure_alloc(sizeof(*code));

    *code = RET_INSTRUCTION;
    if (fault == SELFTEST_OVERFLOW_STACK)
        descend(&(uint8_t){1});
    else
        ((void (*)(void))(fault == SELFTEST_RUN_HEAP ? (uintptr_t)code : normal_address))();
}

// SPDX-License-Identifier: Apache-2.0
// The cores, their stacks and the way back to TF-A. Assembly includes this too.
#pragma once

#define MAX_CORES 8
#define STACK_GUARD_BYTES 0x10000
#define STACK_BYTES 0x10000

// Each tells TF-A's opteed which entry has ended.
#define OPTEED_BOOT_DONE 0xbe000000
#define OPTEED_ON_DONE 0xbe000001
#define OPTEED_OFF_DONE 0xbe000002
#define OPTEED_SUSPEND_DONE 0xbe000003
#define OPTEED_RESUME_DONE 0xbe000004
#define OPTEED_CALL_DONE 0xbe000005
#define OPTEED_FIQ_DONE 0xbe000006
#define OPTEED_SYSTEM_OFF_DONE 0xbe000007
#define OPTEED_SYSTEM_RESET_DONE 0xbe000008

#ifndef __ASSEMBLER__
#include <stdint.h>

#include "sysreg.h"

struct stack {
    uint8_t guard[STACK_GUARD_BYTES], memory[STACK_BYTES];
};
extern struct stack stacks[MAX_CORES];

static inline unsigned cpu_number(void)
{
    return READ_SYSREG(mpidr_el1) & 0xff;
}

static inline void cpu_sleep(void)
{
    __asm__ volatile("dsb sy; wfi" ::: "memory");
}

void cpu_enable_mmu(void);

// Gives the normal world these four registers, and forgets the stack.
_Noreturn void cpu_end_call(uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3);
#endif

/* SPDX-License-Identifier: Apache-2.0 */
#include "core.h"

#include <stddef.h>

#include "translator.h"

#define CONFIGURATION AT(0xe000ed14)
#define FAULT_STATUS AT(0xe000ed28)
#define BUS_FAULT_ADDRESS AT(0xe000ed38)
#define BUS_FAULT_ADDRESS_IS_VALID (1u << 15)
#define MPU_CONTROL AT(0xe000ed94)
#define MPU_BASE AT(0xe000ed9c)
#define MPU_ATTRIBUTES AT(0xe000eda0)
#define MPU_NUMBER_IS_VALID (1u << 4)
#define MPU_NEVER_EXECUTE (1u << 28)
#define MPU_NORMAL_MEMORY (3u << 24 | 1u << 19 | 1) /* readable, writable, uncached and enabled */
#define OWN_RAM 0x20000000
#define OWN_RAM_BITS 24

#define FLAGS 0xf8000000
#define XPSR_THUMB (1u << 24)

uint32_t core_spare_stack[SPARE_STACK_WORDS];
struct jump {
    uint32_t guest, host;
} core_jump_cache[1 << JUMP_CACHE_BITS];

static struct ark_frame baseline_frame;

static void set_region(unsigned number, uint32_t base, unsigned size_bits, uint32_t attributes)
{
    MPU_BASE = base | MPU_NUMBER_IS_VALID | number;
    MPU_ATTRIBUTES = attributes | (size_bits - 1) << 1;
}

/* Every fault becomes a hard fault, since translated code may have PRIMASK set. */
void core_start(void)
{
    CONFIGURATION = 0; /* exceptions leave SP's alignment alone */
    set_region(0, 0, 32, MPU_NORMAL_MEMORY | MPU_NEVER_EXECUTE);
    set_region(1, OWN_RAM, OWN_RAM_BITS, MPU_NORMAL_MEMORY);
    MPU_CONTROL = 1;
    NVIC_DISABLE = ~0u;
    NVIC_ENABLE = 1u << DOORBELL_LINE;
}

unsigned core_exception(void)
{
    uint32_t number;

    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
}

struct stopped core_stopped(uint32_t *r4_to_r11)
{
    struct stopped stopped = {.r4_to_r11 = r4_to_r11};

    __asm__ volatile("mrs %0, psp" : "=r"(stopped.stacked));
    return stopped;
}

bool core_take_fault(uint32_t *address)
{
    uint32_t status = FAULT_STATUS;

    *address = BUS_FAULT_ADDRESS;
    FAULT_STATUS = status;
    return status & BUS_FAULT_ADDRESS_IS_VALID;
}

static inline void copy_words(uint32_t *to, const uint32_t *from, unsigned count)
{
#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++)
        to[i] = from[i];
}

void core_read_guest(struct stopped stopped, const struct ark_hand_off *off,
                     struct ark_frame *guest)
{
    const struct stacked *stacked = stopped.stacked;
    uint32_t is_masked;

    if (off->mode == ARK_BASELINE) {
        *guest = baseline_frame;
    } else {
        copy_words(guest->r, stacked->r0_to_r3, 4);
        copy_words(guest->r + 4, stopped.r4_to_r11, 8);
        guest->r[12] = stacked->r12;
        guest->r[GUEST_SP] = (uint32_t)(stacked + 1);
        guest->r[GUEST_LR] = stacked->lr;
        guest->cpsr = stacked->xpsr;
    }
    __asm__ volatile("mrs %0, primask" : "=r"(is_masked));
    guest->r[GUEST_PC] = stacked->pc;
    guest->cpsr = (guest->cpsr & FLAGS) | (off->cpsr & ~FLAGS & ~CPSR_I) | is_masked * CPSR_I;
    if (stacked->xpsr & XPSR_THUMB && stacked->pc - OWN_RAM >= 1u << OWN_RAM_BITS)
        guest->cpsr |= CPSR_T; /* it has jumped to Thumb code of its own */
}

static struct stacked *return_to(uint32_t stack, uint32_t pc, uint32_t cpsr)
{
    struct stacked *stacked = (struct stacked *)stack - 1;

    stacked->pc = pc & ~1u;
    stacked->xpsr = (cpsr & FLAGS) | XPSR_THUMB;
    __asm__ volatile("msr psp, %0; msr primask, %1" ::"r"(stacked), "r"((cpsr & CPSR_I) != 0));
    return stacked;
}

void core_enter(struct stopped stopped, enum ark_mode mode, const struct ark_frame *guest,
                uint32_t host)
{
    if (mode == ARK_BASELINE) {
        baseline_frame = *guest;
        stopped.r4_to_r11[BASELINE_FRAME_REGISTER - 4] = (uint32_t)&baseline_frame;
        return_to((uint32_t)(core_spare_stack + SPARE_STACK_WORDS), host, guest->cpsr);
        return;
    }

    struct stacked *stacked = return_to(guest->r[GUEST_SP], host, guest->cpsr);

    copy_words(stacked->r0_to_r3, guest->r, 4);
    copy_words(stopped.r4_to_r11, guest->r + 4, 8);
    stacked->r12 = guest->r[12];
    stacked->lr = guest->r[GUEST_LR];
}

void core_enter_idle(void)
{
    return_to((uint32_t)(core_spare_stack + SPARE_STACK_WORDS), (uint32_t)core_idle_loop, 0);
}

void core_remember_jump(uint32_t guest, uint32_t host)
{
    core_jump_cache[guest / 4 % (1 << JUMP_CACHE_BITS)] = (struct jump){guest, host | 1};
}

void core_forget_jumps(void)
{
    for (unsigned i = 0; i < 1 << JUMP_CACHE_BITS; i++)
        core_jump_cache[i] = (struct jump){0, 0};
}

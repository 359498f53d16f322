/* SPDX-License-Identifier: Apache-2.0 */
/* The M3 itself: its registers as an exception finds them, and its private hardware. */
#ifndef CORE_H
#define CORE_H

#define HARD_FAULT_EXCEPTION 3
#define SYSTICK_EXCEPTION 15
#define FIRST_LINE_EXCEPTION 16
#define JUMP_CACHE_BITS 14
#define SPARE_STACK_WORDS 64

#ifndef __ASSEMBLER__
#include <stdbool.h>
#include <stdint.h>

#include "ark_abi.h"

#define AT(address) (*(volatile uint32_t *)(address))
#define BOARD_AT(name) (0x0b000000 + 4 * (name))
#define BOARD(name) AT(BOARD_AT(name))

#define SYSTICK_CONTROL AT(0xe000e010)
#define SYSTICK_RELOAD AT(0xe000e014)
#define SYSTICK_CURRENT AT(0xe000e018)
#define NVIC_ENABLE AT(0xe000e100)
#define NVIC_DISABLE AT(0xe000e180)
#define NVIC_CLEAR_PENDING AT(0xe000e280)
#define INTERRUPT_CONTROL AT(0xe000ed04)
#define PEND_SYSTICK (1u << 26)
#define UNPEND_SYSTICK (1u << 25)

#define DOORBELL_LINE 0
#define CPSR_T (1u << 5)
#define CPSR_I (1u << 7)

enum { GUEST_SP = 13, GUEST_LR, GUEST_PC };

/* Thread mode, as the exception that is running has stopped it. */
struct stopped {
    uint32_t *r4_to_r11;
    struct stacked {
        uint32_t r0_to_r3[4], r12, lr, pc, xpsr;
    } * stacked;
};

void core_start(void);
unsigned core_exception(void);
struct stopped core_stopped(uint32_t *r4_to_r11);

/* Returns whether a load or a store caused the fault, and then gives its address. */
bool core_take_fault(uint32_t *address);

/* Reads the guest's registers and flags. Its pc is left as the M3's own. */
void core_read_guest(struct stopped stopped, const struct ark_hand_off *off,
                     struct ark_frame *guest);

/* Has the exception return to `host`, with the guest's registers where this mode keeps them. */
void core_enter(struct stopped stopped, enum ark_mode mode, const struct ark_frame *guest,
                uint32_t host);
void core_enter_idle(void);

void core_remember_jump(uint32_t guest, uint32_t host);
void core_forget_jumps(void);

/* entry.S */
void core_idle_loop(void);
void core_dispatch(void);

#endif
#endif

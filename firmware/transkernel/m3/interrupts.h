/* SPDX-License-Identifier: Apache-2.0 */
/* The board's lines on the M3's NVIC, behind an emulation of the CPU's GIC. */
#ifndef INTERRUPTS_H
#define INTERRUPTS_H

#include "core.h"

void interrupts_take_over(struct ark_hand_off *off);
void interrupts_hand_back(void);

/* A line of the board's, or one of ARK's own. It stays pending until it is taken. */
void interrupts_raise(unsigned line);
bool interrupts_are_pending(void);
unsigned interrupts_take(void);

/*
 * Does the word load or store at the guest's pc, whose address has faulted, if that is a register
 * of the GIC which is emulated.
 */
bool interrupts_emulate_access(struct ark_frame *guest, uint32_t address);

#endif

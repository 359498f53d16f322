/* SPDX-License-Identifier: Apache-2.0 */
/* Jiffies, the kernel's timer and delays, on the board's counter and the M3's SysTick. */
#ifndef CLOCK_H
#define CLOCK_H

#include "core.h"

static inline uint32_t clock_now(void)
{
    return BOARD(HETERO_COUNTER_LOW);
}

void clock_take_over(struct ark_hand_off *off);
void clock_hand_back(void);

/* For SysTick's exception: advances jiffies, and raises what is due. Returns whether they moved. */
bool clock_advance(void);

void clock_set_alarm(uint32_t ns);

/* Has SysTick come again in a moment, whatever is due. */
void clock_come_back_soon(void);

void clock_delay(uint32_t us);

#endif

/* SPDX-License-Identifier: Apache-2.0 */
#include "clock.h"

#include "interrupts.h"

#define CYCLE_NS 5
#define SYSTICK_ON 7 /* on the core's clock, with its exception */
#define SOON_COUNTS (50000 / HETERO_COUNT_NS)

static struct ark_hand_off *hand_off;
static uint32_t next_jiffy, alarm;
static bool has_alarm;

static void wake_in(int32_t counts)
{
    SYSTICK_RELOAD = (counts > SOON_COUNTS ? counts : SOON_COUNTS) * HETERO_COUNT_NS / CYCLE_NS + 1;
    SYSTICK_CURRENT = 0;
    SYSTICK_CONTROL = SYSTICK_ON;
}

static void wake_for_next(uint32_t now)
{
    wake_in((has_alarm && (int32_t)(alarm - next_jiffy) < 0 ? alarm : next_jiffy) - now);
}

void clock_take_over(struct ark_hand_off *off)
{
    uint32_t now = clock_now();

    hand_off = off;
    has_alarm = false;
    next_jiffy = now + off->jiffy_counts;
    wake_for_next(now);
}

void clock_hand_back(void)
{
    SYSTICK_CONTROL = 0;
    INTERRUPT_CONTROL = UNPEND_SYSTICK;
}

bool clock_advance(void)
{
    uint32_t now = clock_now(), late = now - next_jiffy;
    bool has_ticked = (int32_t)late >= 0;

    if (has_ticked) {
        uint32_t ticks = 1 + late / hand_off->jiffy_counts;

        next_jiffy += ticks * hand_off->jiffy_counts;
        *(volatile uint64_t *)hand_off->jiffies_64 += ticks;
        hand_off->report.jiffies_counted += ticks;
        interrupts_raise(ARK_LINE_TICK);
    }
    if (has_alarm && (int32_t)(now - alarm) >= 0) {
        has_alarm = false;
        interrupts_raise(ARK_LINE_ALARM);
    }
    wake_for_next(now);
    return has_ticked;
}

void clock_set_alarm(uint32_t ns)
{
    uint32_t now = clock_now();

    alarm = now + ns / HETERO_COUNT_NS + 1;
    has_alarm = true;
    wake_for_next(now);
}

void clock_come_back_soon(void)
{
    wake_in(SOON_COUNTS);
}

void clock_delay(uint32_t us)
{
    uint32_t before = BOARD(HETERO_M3_INSTRUCTIONS), start = clock_now();

    while (clock_now() - start <= us * (2000 / HETERO_COUNT_NS) / 2)
        continue;
    hand_off->waits.spin_us += us;
    hand_off->waits.spin_instructions += BOARD(HETERO_M3_INSTRUCTIONS) - before;
}

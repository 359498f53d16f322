// SPDX-License-Identifier: Apache-2.0
// Time and interrupts. No interrupt is ever taken: a masked one still ends a WFI.
#include <secure/clock.h>
#include <secure/device.h>

#include "board.h"
#include "cpu.h"

#define US_PER_S 1000000
#define CNTPS_CTL_ENABLE 1
// Waking takes about this long under QEMU.
#define LONGEST_SPIN_US 200

static bool is_claimed[IRQ_LINES];

uint64_t secure_now_us(void)
{
    uint64_t ticks = READ_SYSREG(cntpct_el0), hz = READ_SYSREG(cntfrq_el0);

    return ticks / hz * US_PER_S + ticks % hz * US_PER_S / hz;
}

static void doze(unsigned line, uint64_t deadline_us)
{
    uint64_t now_us = secure_now_us(), left_us = deadline_us - now_us;

    if (now_us > deadline_us)
        return;
    if (left_us > US_PER_S) // The timer counts down in 31 bits
        left_us = US_PER_S;
    WRITE_SYSREG(cntps_tval_el1, (left_us + 1) * READ_SYSREG(cntfrq_el0) / US_PER_S);
    WRITE_SYSREG(cntps_ctl_el1, CNTPS_CTL_ENABLE);
    irq_sleep(line);
    WRITE_SYSREG(cntps_ctl_el1, 0);
}

void secure_delay_us(uint64_t duration_us)
{
    uint64_t deadline_us = secure_deadline_us(duration_us);

    while (!secure_is_past(deadline_us))
        if (duration_us > LONGEST_SPIN_US)
            doze(IRQ_NONE, deadline_us);
}

bool secure_interrupt_claim(unsigned line)
{
    if (!irq_exists(line))
        return false;
    if (!is_claimed[line])
        irq_take(line);
    is_claimed[line] = true;
    return true;
}

void secure_interrupt_release(unsigned line)
{
    if (!irq_exists(line) || !is_claimed[line])
        return;
    irq_give_back(line);
    is_claimed[line] = false;
}

bool secure_interrupt_wait(unsigned line, uint64_t timeout_us)
{
    bool was_claimed, is_pending, is_late;
    uint64_t deadline_us;

    if (!irq_exists(line))
        return false;
    is_pending = irq_is_pending(line);
    if (is_pending || !timeout_us)
        return is_pending;
    was_claimed = is_claimed[line];
    secure_interrupt_claim(line);
    deadline_us = secure_deadline_us(timeout_us);
    do {
        doze(line, deadline_us);
        // In this order, so that a stall between the two cannot pass for a timeout.
        is_late = secure_is_past(deadline_us);
        is_pending = irq_is_pending(line);
    } while (!is_pending && !is_late);
    if (!was_claimed)
        secure_interrupt_release(line);
    return is_pending;
}

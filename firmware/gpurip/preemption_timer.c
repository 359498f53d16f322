// SPDX-License-Identifier: Apache-2.0
#include <gpurip/preemption_timer.h>

#include "port.h"

// Two variables, since bare metal has no initialised data to start one as PORT_NEVER.
static bool is_set;
static uint64_t due_us;

void port_preempt_at(uint64_t time_us)
{
    is_set = time_us != PORT_NEVER;
    due_us = time_us;
}

bool port_take_preemption(void)
{
    if (!is_set || port_now_us() < due_us)
        return false;
    is_set = false;
    return true;
}

uint64_t preemption_timer_cut(uint64_t deadline_us)
{
    return is_set && due_us < deadline_us ? due_us : deadline_us;
}

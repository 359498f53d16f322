// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Since power-on, and the same on every core.
uint64_t secure_now_us(void);

// Takes at least this long. It spins through a short delay, and sleeps through a long one.
void secure_delay_us(uint64_t duration_us);

// For a loop that polls: the time at which to give up, and whether it has come.
static inline uint64_t secure_deadline_us(uint64_t timeout_us)
{
    uint64_t deadline_us;

    return __builtin_add_overflow(secure_now_us(), timeout_us, &deadline_us) ? UINT64_MAX
                                                                             : deadline_us;
}

static inline bool secure_is_past(uint64_t deadline_us)
{
    return secure_now_us() > deadline_us;
}

// SPDX-License-Identifier: Apache-2.0
#ifndef STI_CLOCK_H
#define STI_CLOCK_H

#include <errno.h>
#include <stdint.h>
#include <time.h>

#define SECOND_NS 1000000000

static inline int64_t time_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * SECOND_NS + now.tv_nsec;
}

static inline int64_t now_ns(void)
{
    return time_on(CLOCK_MONOTONIC);
}

static inline void sleep_until(int64_t time_ns)
{
    struct timespec time = {time_ns / SECOND_NS, time_ns % SECOND_NS};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR)
        continue;
}

#endif

// SPDX-License-Identifier: Apache-2.0
// Prints the nanoseconds that a cache line takes from one core to another and back.
// Arguments: the two cores.
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROUND_TRIPS 20000

static _Atomic bool is_away;

static void move_to(const char *core)
{
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET(atoi(core), &only);
    if (sched_setaffinity(0, sizeof(only), &only))
        err(1, "Core %s", core);
}

static void *send_back(void *core)
{
    move_to(core);
    for (;;)
        if (is_away)
            is_away = false;
    return NULL;
}

static void make_round_trip(void)
{
    is_away = true;
    while (is_away)
        continue;
}

static double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(int count, char **words)
{
    if (count != 3 || pthread_create(&(pthread_t){0}, NULL, send_back, words[2]))
        errx(2, "Give two cores.");
    move_to(words[1]);
    make_round_trip();

    double start_ns = now_ns();

    for (int n = 0; n < ROUND_TRIPS; n++)
        make_round_trip();
    printf("%.0f\n", (now_ns() - start_ns) / ROUND_TRIPS);
}

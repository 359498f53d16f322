// SPDX-License-Identifier: Apache-2.0
/* Uses libpsbox on a board as apps do, and as they should not. Each case is one argument. */
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "psbox.h"

#define MS 1000000LL
#define SAMPLES 400
#define THREADS 5

static long long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static struct psbox *entered(void)
{
    struct psbox *box = psbox_create(PSBOX_HW_CPU);

    assert(box && psbox_enter(box) == 0);
    return box;
}

static void samples_follow_what_the_app_does(void)
{
    static struct psbox_sample samples[SAMPLES];
    long long before_ns = now_ns(), busy_until_ns;
    struct psbox *box = entered();
    double busy_uw = 0;

    for (busy_until_ns = now_ns() + 150 * MS; now_ns() < busy_until_ns;)
        continue;
    assert(psbox_sample(box, samples, SAMPLES) == SAMPLES);
    assert(before_ns < samples[0].time_ns && samples[SAMPLES - 1].time_ns < now_ns());
    for (int i = 1; i < SAMPLES; i++) {
        assert(samples[i].time_ns - samples[i - 1].time_ns == MS);
        if (samples[i].time_ns < busy_until_ns && samples[i].power_uw > busy_uw)
            busy_uw = samples[i].power_uw;
    }
    assert(!samples[SAMPLES - 1].held);
    printf("%f %f %f\n", samples[SAMPLES - 1].power_uw / 1e6, busy_uw / 1e6, psbox_read(box));
}

static void power_is_read_only_inside(void)
{
    struct psbox *box = psbox_create(0), *other = psbox_create(0);
    struct psbox_sample sample;

    assert(psbox_read(box) == -1 && errno == EPERM);
    assert(psbox_leave(box) == -1 && errno == EPERM);
    assert(psbox_enter(box) == 0 && psbox_read(box) >= 0);
    assert(psbox_read(other) == -1 && errno == EPERM);
    assert(psbox_enter(other) == -1 && errno == EBUSY);
    assert(psbox_sample(box, NULL, 1) == -1 && errno == EFAULT);
    if (fork() == 0)
        _exit(!(psbox_read(box) > 0 && psbox_leave(box) == 0 && psbox_read(box) == -1));
    int status;
    assert(wait(&status) > 0 && status == 0);
    assert(psbox_leave(box) == 0 && sched_getscheduler(0) == SCHED_OTHER);
    assert(psbox_sample(box, &sample, 1) == -1 && errno == EPERM);
}

static void limits_are_refused(void)
{
    assert(!psbox_create(8) && errno == EINVAL);
    assert(!psbox_create_with_period(0, PSBOX_MIN_PERIOD_US - 1) && errno == EINVAL);
    assert(!psbox_create(PSBOX_HW_NET) && errno == ENETDOWN);
    for (int i = 0; i < PSBOX_MAX_BOXES; i++)
        assert(psbox_create(0));
    assert(!psbox_create(0) && errno == ENOSPC);
}

static void *count(void *counter)
{
    for (;;)
        ++*(atomic_long *)counter;
    return NULL;
}

static void more_threads_than_cores_all_run(void)
{
    static atomic_long counters[THREADS];
    pthread_t thread;

    for (int i = 0; i < THREADS; i++) {
        if (i == 2)
            entered();
        pthread_create(&thread, NULL, count, &counters[i]);
    }
    for (int i = 0; i < THREADS; i++)
        for (long before = counters[i]; counters[i] == before;)
            usleep(1000);
}

static void children_past_the_limit_are_killed(void)
{
    int status, killed = 0;

    entered();
    for (int i = 1; i < PSBOX_MAX_TASKS + 3; i++)
        if (fork() == 0)
            _exit(pause());
    while (killed < 3 && wait(&status) > 0)
        killed += WTERMSIG(status) == SIGKILL;
    assert(killed == 3 && waitpid(-1, &status, WNOHANG) == 0);
    signal(SIGTERM, SIG_IGN);
    kill(0, SIGTERM);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"samples", samples_follow_what_the_app_does},
        {"inside", power_is_read_only_inside},
        {"limits", limits_are_refused},
        {"threads", more_threads_than_cores_all_run},
        {"children", children_past_the_limit_are_killed},
    };

    setpgid(0, 0);
    for (size_t i = 0; argc == 2 && i < sizeof(cases) / sizeof(*cases); i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    return 2;
}

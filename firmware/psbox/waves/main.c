// SPDX-License-Identifier: Apache-2.0
/*
 * A renderer that trades its fidelity for power. It steps into its box for a few frames at a time,
 * to find the best fidelity that fits a budget, and otherwise runs outside.
 *
 * It prints a line of JSON for each stretch of frames.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ocean.h"
#include "psbox.h"

#define NS_PER_S 1000000000LL
#define PROBE_NS 600000000LL
#define OUTSIDE_NS 300000000LL
#define SMALLEST_SIDE 32

static const struct fidelity {
    int detail; /* doublings of the smallest side */
    int frames_per_s;
} fidelities[] = {{0, 15}, {0, 40}, {1, 15}, {1, 25}, {1, 40}, {2, 15}, {2, 20}, {2, 30}, {2, 45}};
#define FIDELITIES (int)(sizeof(fidelities) / sizeof(*fidelities))

static struct ocean *oceans[3];

static void fail(const char *reason)
{
    fprintf(stderr, "psbox-waves: %s.\n", reason);
    exit(1);
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* Returns how long the frames are meant to last. Late ones are not made up for. */
static double render(const struct fidelity *fidelity, int64_t duration_ns)
{
    int64_t frames = duration_ns * fidelity->frames_per_s / NS_PER_S;

    for (int64_t frame = 0; frame < frames; frame++) {
        int64_t due_ns = read_clock(CLOCK_MONOTONIC) + NS_PER_S / fidelity->frames_per_s;

        ocean_next_frame(oceans[fidelity->detail]);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                        &(struct timespec){due_ns / NS_PER_S, due_ns % NS_PER_S}, NULL);
    }
    return (double)frames / fidelity->frames_per_s;
}

static void print_stretch(int level, int64_t start_ns, const char *more)
{
    printf("{\"level\": %d, \"side\": %d, \"frames_per_s\": %d, \"start_ns\": %lld, \"end_ns\": "
           "%lld%s}\n",
           level, SMALLEST_SIDE << fidelities[level].detail, fidelities[level].frames_per_s,
           (long long)start_ns, (long long)read_clock(CLOCK_MONOTONIC_RAW), more);
}

static void render_outside(int level, int64_t duration_ns)
{
    int64_t start_ns = read_clock(CLOCK_MONOTONIC_RAW);

    render(&fidelities[level], duration_ns);
    print_stretch(level, start_ns, "");
}

static double energy_above_idle_j(struct psbox *box)
{
    struct psbox_reading reading;

    if (psbox_read_all(box, &reading))
        fail(psbox_explain(errno));
    return ((double)reading.energy_nj - (double)reading.idle_energy_nj) / 1e9;
}

/* A box may have to wait for its balloons, so power is energy over the frames' intended time. */
static double probe_mw(struct psbox *box, int level)
{
    int64_t start_ns = read_clock(CLOCK_MONOTONIC_RAW);
    char result[64];

    if (psbox_enter(box))
        fail(psbox_explain(errno));
    double before_j = energy_above_idle_j(box);
    double intended_s = render(&fidelities[level], PROBE_NS);
    double power_mw = 1e3 * (energy_above_idle_j(box) - before_j) / intended_s;
    psbox_leave(box);
    snprintf(result, sizeof(result), ", \"power_mw\": %.3f", power_mw);
    print_stretch(level, start_ns, result);
    return power_mw;
}

static void adapt(double budget_mw)
{
    struct psbox *box = psbox_create(PSBOX_HW_CPU);
    int fits = 0, too_much = FIDELITIES;

    if (!box)
        fail(psbox_explain(errno));
    while (too_much - fits > 1) {
        int level = (fits + too_much) / 2;

        if (probe_mw(box, level) <= budget_mw)
            fits = level;
        else
            too_much = level;
        render_outside(fits, OUTSIDE_NS);
    }
    psbox_destroy(box);
}

static bool parse(const char *text, double least, double most, double *value)
{
    char *end;

    *value = strtod(text, &end);
    return end != text && !*end && *value >= least && *value <= most;
}

int main(int argc, char **argv)
{
    double budget_mw = 0, level = 0, seconds = 0;
    bool adapting =
        argc == 3 && strcmp(argv[1], "adapt") == 0 && parse(argv[2], 0, 1e6, &budget_mw);

    if (!adapting &&
        !(argc == 4 && strcmp(argv[1], "render") == 0 &&
          parse(argv[2], 0, FIDELITIES - 1, &level) && parse(argv[3], 0, 1e6, &seconds))) {
        fprintf(
            stderr,
            "psbox-waves adapt MILLIWATTS\npsbox-waves render LEVEL SECONDS   (levels 0 to %d)\n",
            FIDELITIES - 1);
        return 2;
    }
    for (size_t detail = 0; detail < sizeof(oceans) / sizeof(*oceans); detail++)
        if (!(oceans[detail] = ocean_create((size_t)SMALLEST_SIDE << detail)))
            fail(strerror(ENOMEM));
    if (adapting)
        adapt(budget_mw);
    else
        render_outside((int)level, (int64_t)(seconds * 1e9));
    return 0;
}

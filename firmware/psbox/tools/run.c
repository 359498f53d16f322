// SPDX-License-Identifier: Apache-2.0
/* `psbox run`. It stays in the box beside the command, as only a member may read the meter. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "commands.h"
#include "psbox.h"

/* What the command left in the background may keep the radio busy for ever. */
#define MOST_READINGS 20

struct run {
    unsigned int hardware, period_us;
    FILE *report, *samples;
    struct psbox *box;
};

static unsigned int hardware_bit(const char *name, size_t length)
{
    static const struct {
        char name[4];
        unsigned int bit;
    } kinds[] = {{"cpu", PSBOX_HW_CPU}, {"net", PSBOX_HW_NET}, {"gpu", PSBOX_HW_GPU}};

    for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++)
        if (length == strlen(kinds[i].name) && !strncmp(name, kinds[i].name, length))
            return kinds[i].bit;
    return 0;
}

static int parse_hardware(const char *text, unsigned int *hardware)
{
    const char *name = text;

    *hardware = 0;
    do {
        size_t length = strcspn(name, ",");
        unsigned int bit = hardware_bit(name, length);

        if (!bit)
            return complain(-1, "--hardware lists cpu, net or gpu with commas, not '%s'", text);
        *hardware |= bit;
        name += length;
    } while (*name++);
    return 0;
}

static int parse_period(const char *text, unsigned int *period_us)
{
    char *end;
    long value = strtol(text, &end, 10);

    if (*end || value < PSBOX_MIN_PERIOD_US || value > PSBOX_MAX_PERIOD_US)
        return complain(-1, "--period-us is a whole number from %u to %u, not '%s'",
                        PSBOX_MIN_PERIOD_US, PSBOX_MAX_PERIOD_US, text);
    *period_us = (unsigned int)value;
    return 0;
}

static int create_file(const char *path, FILE **file)
{
    *file = path ? fopen(path, "we") : NULL;
    return path && !*file ? complain(-1, "Cannot write %s: %s", path, strerror(errno)) : 0;
}

static int parse_options(int argc, char **argv, struct run *run)
{
    static const struct option options[] = {
        {"hardware", required_argument, NULL, 'h'},
        {"report", required_argument, NULL, 'r'},
        {"samples", required_argument, NULL, 's'},
        {"period-us", required_argument, NULL, 'p'},
        {0},
    };
    const char *report = NULL, *samples = NULL;
    int option;

    opterr = 0;
    while ((option = getopt_long(argc, argv, "+", options, NULL)) != -1) {
        if (option == '?')
            return complain(-1, "Cannot use '%s'. See psbox --help", argv[optind - 1]);
        if ((option == 'h' && parse_hardware(optarg, &run->hardware)) ||
            (option == 'p' && parse_period(optarg, &run->period_us)))
            return -1;
        report = option == 'r' ? optarg : report;
        samples = option == 's' ? optarg : samples;
    }
    if (optind == argc)
        return complain(-1, "Give a command: psbox run -- COMMAND");
    return create_file(report, &run->report) || create_file(samples, &run->samples) ? -1 : 0;
}

static int write_samples(const struct run *run)
{
    struct psbox_sample samples[512];
    const size_t room = sizeof(samples) / sizeof(*samples);
    ssize_t count = (ssize_t)room;

    while (run->samples && count == (ssize_t)room) {
        count = psbox_sample_ready(run->box, samples, room);
        for (ssize_t i = 0; i < count; i++)
            fprintf(run->samples, "%lld,%u,%u\n", samples[i].time_ns, samples[i].power_uw,
                    samples[i].held);
    }
    return count < 0 ? -1 : 0;
}

static pid_t start(char **command, const sigset_t *signals)
{
    pid_t child = fork();

    if (child != 0)
        return child;
    sigprocmask(SIG_SETMASK, signals, NULL);
    execvp(command[0], command);
    _exit(complain(errno == ENOENT ? 127 : 126, "Cannot run %s: %s", command[0], strerror(errno)));
}

/* Wakes as seldom as it can, since its own work counts. Returns the command's status, or -1. */
static int supervise(const struct run *run, char **command)
{
    struct timespec half_full = {.tv_sec = PSBOX_KEPT_SAMPLES / 2 * run->period_us / 1000000};
    sigset_t awaited, before;
    int status;

    sigemptyset(&awaited);
    for (const int *each = (int[]){SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0}; *each; each++)
        sigaddset(&awaited, *each);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    pid_t child = start(command, &before);
    if (child < 0)
        return -1;

    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;

        if (sigtimedwait(&awaited, &signal, run->samples ? &half_full : NULL) < 0)
            write_samples(run);
        else if (signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo); /* the terminal's have reached it already */
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static int read_when_finished(struct psbox *box, struct psbox_reading *reading)
{
    int tries = MOST_READINGS;

    while (psbox_read_all(box, reading) == 0)
        if (!reading->unfinished || --tries == 0)
            return 0;
    return -1;
}

static void write_report(FILE *file, const struct psbox_reading *reading)
{
    double energy_j = (double)reading->energy_nj / 1e9, held_s = (double)reading->held_ns / 1e9;
    double idle_j = (double)reading->idle_energy_nj / 1e9;

    if (file)
        fprintf(
            file,
            "{\"energy_j\": %.9f, \"idle_energy_j\": %.9f, \"held_s\": %.9f, \"time_ns\": %lld}\n",
            energy_j, idle_j, held_s, reading->time_ns);
    else
        fprintf(stderr, "psbox: %.4f J in %.3f s of balloons, of which %.4f J is idle power\n",
                energy_j, held_s, idle_j);
}

int run_command(int argc, char **argv)
{
    struct run run = {.hardware = PSBOX_HW_CPU, .period_us = PSBOX_DEFAULT_PERIOD_US};
    struct psbox_reading reading;
    int status;

    if (parse_options(argc, argv, &run))
        return STATUS_BAD_INPUT;
    if (run.samples &&
        (fputs("time (ns),power (uW),held\n", run.samples) < 0 || fflush(run.samples)))
        return complain(STATUS_OWN_FAILURE, "Cannot write the samples: %s", strerror(errno));
    run.box = psbox_create_with_period(run.hardware, run.period_us);
    if (!run.box || psbox_enter(run.box))
        return complain(STATUS_OWN_FAILURE, "%s", psbox_explain(errno));
    if ((status = supervise(&run, argv + optind)) < 0)
        return complain(STATUS_OWN_FAILURE, "Cannot start %s: %s", argv[optind], strerror(errno));
    if (read_when_finished(run.box, &reading) || write_samples(&run))
        return complain(STATUS_OWN_FAILURE, "%s", psbox_explain(errno));
    psbox_destroy(run.box);

    write_report(run.report, &reading);
    if ((run.report && fclose(run.report)) ||
        (run.samples && (ferror(run.samples) | fclose(run.samples))))
        return complain(STATUS_OWN_FAILURE, "Cannot write the results: %s", strerror(errno));
    return status;
}

// SPDX-License-Identifier: Apache-2.0
#include "sensors.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "command.h"
#include "report.h"
#include "system.h"

#define FILES_MAX 64
#define VALUE_BYTES 40
#define SECOND_NS 1000000000u
// Each packet wakes the network, which costs the very power that is being measured.
#define SEND_EVERY_NS 100000000u

static void read_value(int fd, const char *path, char value[VALUE_BYTES])
{
    ssize_t got = pread(fd, value, VALUE_BYTES - 1, 0);

    if (got < 0 && errno == ENODEV)
        err(EXIT_FAILURE, "cannot read %s", path);
    value[got < 0 ? 0 : got] = '\0';
    value[strcspn(value, "\n")] = '\0';
    if (got == VALUE_BYTES - 1 || report_check_value(value, strlen(value)))
        strcpy(value, "nan");
}

static void print_round(int count, const int *fds, char **paths)
{
    char values[FILES_MAX][VALUE_BYTES];
    uint64_t before_ns = system_now_ns();

    for (int i = 0; i < count; i++)
        read_value(fds[i], paths[i], values[i]);
    printf("%" PRIu64 " %" PRIu64, before_ns, system_now_ns());
    for (int i = 0; i < count; i++)
        printf(" %s", values[i]);
    putchar('\n');
}

// Rounds that were missed are not made up for.
static void sleep_to_next_round(uint64_t interval_ns)
{
    uint64_t wait_ns = interval_ns - system_now_ns() % interval_ns;

    nanosleep(&(struct timespec){wait_ns / SECOND_NS, wait_ns % SECOND_NS}, NULL);
}

void sensors_main(int count, char **arguments)
{
    static char output[1 << 16];
    int fds[FILES_MAX];
    int files = count - 1;
    char **paths = arguments + 1;

    if (files < 1 || files > FILES_MAX || report_check_count(arguments[0], strlen(arguments[0])))
        errx(COMMAND_BAD_USAGE, "sensors takes nanoseconds, then 1 to %d files", FILES_MAX);
    for (int i = 0; i < files; i++)
        if ((fds[i] = open(paths[i], O_RDONLY)) < 0)
            err(EXIT_FAILURE, "cannot open %s", paths[i]);

    // Or the busiest moments would be the least sampled. Where it is refused, gaps tell.
    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1});
    setvbuf(stdout, output, _IOFBF, sizeof(output));
    uint64_t interval_ns = strtoull(arguments[0], NULL, 10);
    for (uint64_t sent_ns = 0;; sleep_to_next_round(interval_ns)) {
        print_round(files, fds, paths);
        if (system_now_ns() - sent_ns < SEND_EVERY_NS)
            continue;
        if (fflush(stdout))
            err(EXIT_FAILURE, "cannot send samples");
        sent_ns = system_now_ns();
    }
}

// SPDX-License-Identifier: Apache-2.0
#include "command.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report.h"
#include "sensors.h"
#include "system.h"

static const char usage[] = "usage: boardyard begin|mark NAME\n"
                            "       boardyard end NAME [OPERATIONS]\n"
                            "       boardyard phase [--operations N] NAME COMMAND [ARGUMENT...]\n"
                            "       boardyard metric|sample NAME VALUE UNIT\n"
                            "       boardyard artifact PATH\n";

static const char *checked(report_check *check, const char *argument)
{
    const char *fault = check(argument, strlen(argument));

    if (fault)
        errx(COMMAND_BAD_USAGE, "cannot use '%s': %s", argument, fault);
    return argument;
}

static int open_fifo(void)
{
    const char *path = getenv(REPORT_VARIABLE);

    if (!path)
        errx(COMMAND_BAD_USAGE, REPORT_VARIABLE " is not set: only a run's commands can report");

    // Opening fails at once if nobody listens; writing then waits for room.
    int fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || fcntl(fd, F_SETFL, 0))
        err(EXIT_FAILURE, "cannot report, as no command of the run is under way: %s", path);
    return fd;
}

static void send_line(int fifo, uint64_t time_ns, const char *verb, const char *rest)
{
    char line[REPORT_LINE_MAX + 1];
    int length = snprintf(line, sizeof(line), "@%" PRIu64 " %s %s\n", time_ns, verb, rest);

    if (length > REPORT_LINE_MAX)
        errx(COMMAND_BAD_USAGE, "'%s' is too long: a report has %d bytes", rest, REPORT_LINE_MAX);
    if (!system_write_all(fifo, line, (size_t)length))
        err(EXIT_FAILURE, "cannot report");
}

// `operations` may be NULL.
static void word_end(char text[REPORT_LINE_MAX], const char *name, const char *operations)
{
    checked(report_check_name, name);
    if (operations)
        snprintf(text, REPORT_LINE_MAX, "%s %s", name, checked(report_check_count, operations));
    else
        snprintf(text, REPORT_LINE_MAX, "%s", name);
}

static int run_phase(const char *name, const char *operations, char **command)
{
    char end[REPORT_LINE_MAX];

    word_end(end, name, operations);
    int fifo = open_fifo();
    int status;

    send_line(fifo, system_now_ns(), "begin", name);
    pid_t child = fork();
    if (child == 0) {
        execvp(command[0], command);
        err(errno == ENOENT ? 127 : 126, "cannot run %s", command[0]);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(EXIT_FAILURE, "cannot run %s", command[0]);
    send_line(fifo, system_now_ns(), "end", end);
    return system_exit_status(status);
}

static void send_number(uint64_t time_ns, const char *verb, report_check *check_value,
                        char **arguments)
{
    char text[REPORT_LINE_MAX];
    const char *name = checked(report_check_name, arguments[0]);
    const char *value = checked(check_value, arguments[1]);
    const char *unit = checked(report_check_unit, arguments[2]);

    snprintf(text, sizeof(text), "%s %s %s", name, value, unit);
    send_line(open_fifo(), time_ns, verb, text);
}

static void send_artifact(uint64_t time_ns, const char *path)
{
    struct stat status;
    char folder[REPORT_LINE_MAX], absolute[3 * REPORT_LINE_MAX];

    if (stat(path, &status))
        err(COMMAND_BAD_USAGE, "cannot use '%s'", path);
    if (!S_ISREG(status.st_mode))
        errx(COMMAND_BAD_USAGE, "cannot use '%s': an artifact is a file; pack it with tar", path);

    // Not realpath(): a link's own name is the one that the user wants to see.
    if (path[0] != '/') {
        if (!getcwd(folder, sizeof(folder)))
            err(COMMAND_BAD_USAGE, "cannot use '%s'", path);
        snprintf(absolute, sizeof(absolute), "%s/%s", folder[1] ? folder : "", path);
        path = absolute;
    }
    send_line(open_fifo(), time_ns, "artifact", checked(report_check_path, path));
}

int command_main(int argc, char **argv)
{
    uint64_t called_ns = system_now_ns();
    const char *verb = argc > 1 ? argv[1] : "";
    bool is_mark = !strcmp(verb, "begin") || !strcmp(verb, "mark");
    bool is_counted = argc > 2 && !strcmp(argv[2], "--operations");

    if (!strcmp(verb, "phase") && is_counted && argc >= 6)
        return run_phase(argv[4], argv[3], argv + 5);
    if (!strcmp(verb, "phase") && !is_counted && argc >= 4)
        return run_phase(argv[2], NULL, argv + 3);
    if (!strcmp(verb, "sensors")) // for the lab host, so not in the usage
        sensors_main(argc - 2, argv + 2);

    if (is_mark && argc == 3) {
        const char *name = checked(report_check_name, argv[2]);
        send_line(open_fifo(), called_ns, verb, name);
    } else if (!strcmp(verb, "end") && (argc == 3 || argc == 4)) {
        char end[REPORT_LINE_MAX];

        word_end(end, argv[2], argv[3]);
        send_line(open_fifo(), called_ns, verb, end);
    } else if (!strcmp(verb, "metric") && argc == 5) {
        send_number(called_ns, verb, report_check_value, argv + 2);
    } else if (!strcmp(verb, "sample") && argc == 5) {
        send_number(called_ns, verb, report_check_sample, argv + 2);
    } else if (!strcmp(verb, "artifact") && argc == 3) {
        send_artifact(called_ns, argv[2]);
    } else if (!strcmp(verb, "--help")) {
        fputs(usage, stdout);
    } else {
        fputs(usage, stderr);
        return COMMAND_BAD_USAGE;
    }
    return EXIT_SUCCESS;
}

// SPDX-License-Identifier: Apache-2.0
#include "execute.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "job.h"
#include "report.h"
#include "system.h"

struct relay {
    struct link *link;
    struct job job;
    struct report_reader reader;
    bool saw_bad_report;
};

static void relay_reports(struct relay *relay, const char *bytes, size_t count)
{
    uint64_t now_ns = system_now_ns();
    struct report report;
    char complaint[256];
    size_t length;

    for (size_t i = 0; i < count; i++) {
        if (!report_reader_take(&relay->reader, bytes[i], &length))
            continue;

        const char *fault = report_parse(relay->reader.line, length, &report);
        if (fault) {
            snprintf(complaint, sizeof(complaint), COMMAND_NAME ": bad report line '%.80s': %s\n",
                     relay->reader.line, fault);
            link_send(relay->link, FRAME_STDERR, complaint, strlen(complaint));
            relay->saw_bad_report = true;
        } else {
            uint64_t time_ns = report.stamped ? report.time_ns : now_ns;
            link_queue_number(relay->link, FRAME_REPORT, 8, time_ns, report.text);
        }
    }
    link_flush(relay->link);
}

// Passes on one read's worth and returns its size. Closes the channel at its end.
static size_t relay_once(struct relay *relay, enum job_channel channel)
{
    static char bytes[FRAME_PAYLOAD_MAX];
    ssize_t got = read(relay->job.channels[channel], bytes, sizeof(bytes));

    if (got <= 0) {
        close(relay->job.channels[channel]);
        relay->job.channels[channel] = -1;
        return 0;
    }
    if (channel == JOB_REPORTS)
        relay_reports(relay, bytes, (size_t)got);
    else
        link_send(relay->link, channel == JOB_STDOUT ? FRAME_STDOUT : FRAME_STDERR, bytes,
                  (size_t)got);
    return (size_t)got;
}

// Takes only what is waiting now, since a background process may write for ever.
static void relay_remainder(struct relay *relay)
{
    for (int channel = 0; channel < JOB_CHANNELS; channel++) {
        int waiting = 0;

        ioctl(relay->job.channels[channel], FIONREAD, &waiting);
        while (waiting > 0 && relay->job.channels[channel] >= 0)
            waiting -= (int)relay_once(relay, channel);
    }
    relay_reports(relay, "\n", 1);
}

// Sleeps until there is something to do, so that an idle board stays idle. Returns false if the
// host no longer wants the command.
static bool relay_next(struct relay *relay)
{
    struct pollfd watched[JOB_CHANNELS + 1] = {[JOB_CHANNELS] = {relay->link->fd, POLLIN, 0}};
    struct frame frame;
    sigset_t none;

    for (int i = 0; i < JOB_CHANNELS; i++)
        watched[i] = (struct pollfd){relay->job.channels[i], POLLIN, 0};
    sigemptyset(&none);
    if (ppoll(watched, JOB_CHANNELS + 1, NULL, &none) <= 0)
        return true;

    for (int channel = JOB_CHANNELS - 1; channel >= 0; channel--) // reports may need a stamp
        if (watched[channel].revents)
            relay_once(relay, channel);
    if (!watched[JOB_CHANNELS].revents)
        return !relay->link->broken;
    if (link_receive(relay->link, &frame) && frame.type != FRAME_CANCEL)
        relay->link->broken = true;
    return false;
}

static void wake_up(int signal_number)
{
    (void)signal_number;
}

// SIGCHLD gets through only inside ppoll(), so the shell's end cannot slip by unseen.
static void hold_sigchld(void)
{
    sigset_t child;

    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake_up}, NULL);
}

static int relay_until_exit(struct relay *relay)
{
    int status = 0;

    while (waitpid(relay->job.pid, &status, WNOHANG) == 0) {
        if (!relay_next(relay)) {
            kill(-relay->job.pid, SIGKILL);
            kill(relay->job.pid, SIGKILL); // in case it has left its group
            waitpid(relay->job.pid, &status, 0);
            break;
        }
    }
    relay_remainder(relay);
    return status == 0 && relay->saw_bad_report ? COMMAND_BAD_USAGE : system_exit_status(status);
}

void execute(struct session *session, const struct frame *request)
{
    struct relay relay = {.link = &session->link};

    hold_sigchld();
    int error = job_start(&relay.job, session, request);
    int status = error ? 0 : relay_until_exit(&relay);
    job_release(&relay.job, session);

    if (error)
        link_send_error(relay.link, error);
    else
        link_send_number(relay.link, FRAME_EXIT, 4, (uint64_t)status, "");
}

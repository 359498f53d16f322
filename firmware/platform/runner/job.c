// SPDX-License-Identifier: Apache-2.0
#include "job.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report.h"
#include "system.h"

#define USUAL_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define STATUS_CANNOT_RUN 127

static bool enter_folder(const char *path)
{
    char with_slash[PATH_MAX + 1];

    snprintf(with_slash, sizeof(with_slash), "%s/", path);
    return system_make_parents(with_slash) && !chdir(path);
}

static void set_environment(const struct job *job, const struct session *session,
                            const struct frame *request, size_t offset)
{
    const char *variable;
    char *path;

    while ((variable = frame_next_string(request, &offset)))
        putenv((char *)variable);
    variable = getenv("PATH");
    if (asprintf(&path, "PATH=%s:%s", session->folder, variable ? variable : USUAL_PATH) > 0)
        putenv(path);
    setenv(REPORT_VARIABLE, job->fifo, 1);
}

static _Noreturn void become_shell(const char *command, int in, int out, int err)
{
    sigset_t none;

    // Ignored and blocked signals would survive exec.
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    perror("boardyard-runner: cannot run /bin/sh");
    _exit(STATUS_CANNOT_RUN);
}

// Returns the pipe's writing end, or -1.
static int open_channel(struct job *job, enum job_channel channel)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC))
        return -1;
    job->channels[channel] = ends[0];
    return ends[1];
}

int job_start(struct job *job, const struct session *session, const struct frame *request)
{
    size_t offset = 0;
    const char *folder = frame_next_string(request, &offset);
    const char *command = frame_next_string(request, &offset);

    *job = (struct job){.pid = -1, .channels = {-1, -1, -1}};
    sprintf(job->fifo, "%s/" JOB_FIFO_NAME, session->folder);
    if (!command)
        return EPROTO;
    if (!enter_folder(folder) || mkfifo(job->fifo, 0600))
        return errno;

    // Held open for writing too, so that it does not end each time a writer leaves.
    job->channels[JOB_REPORTS] = open(job->fifo, O_RDWR | O_CLOEXEC);
    int out = open_channel(job, JOB_STDOUT);
    int err = open_channel(job, JOB_STDERR);
    if (job->channels[JOB_REPORTS] >= 0 && out >= 0 && err >= 0)
        job->pid = fork();
    int error = job->pid < 0 ? errno : 0;

    // Both sides set the group, so that it exists whichever runs first.
    if (job->pid >= 0)
        setpgid(job->pid, job->pid);
    if (job->pid == 0) {
        int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

        set_environment(job, session, request, offset);
        if (request->type == FRAME_ATTACH)
            become_shell(command, session->link.fd, session->link.fd, nothing);
        become_shell(command, nothing, out, err);
    }
    close(out);
    close(err);
    return error;
}

// Joins the group, which keeps its number from being reused, and reads the channels, which
// spares the others a SIGPIPE.
static _Noreturn void keep_background(const struct job *job, const struct session *session)
{
    struct pollfd watched[JOB_CHANNELS + 1];
    char discarded[4096];

    close(session->link.fd);
    close(session->lifeline[1]);
    if (setpgid(0, job->pid))
        _exit(0);
    for (int i = 0; i <= JOB_CHANNELS; i++) {
        watched[i].fd = i < JOB_CHANNELS ? job->channels[i] : session->lifeline[0];
        watched[i].events = POLLIN;
    }
    while (poll(watched, JOB_CHANNELS + 1, -1) > 0 && !watched[JOB_CHANNELS].revents)
        for (int i = 0; i < JOB_CHANNELS; i++)
            if (watched[i].revents && read(watched[i].fd, discarded, sizeof(discarded)) <= 0)
                watched[i].fd = -1;
    kill(0, SIGKILL);
    _exit(0);
}

void job_release(struct job *job, const struct session *session)
{
    unlink(job->fifo);
    if (chdir("/")) // or the command's folder could not be unmounted
        perror("boardyard-runner: /");
    if (job->pid > 0 && !kill(-job->pid, 0) && fork() == 0)
        keep_background(job, session);
    for (int i = 0; i < JOB_CHANNELS; i++)
        close(job->channels[i]);
}

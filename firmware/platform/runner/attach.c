// SPDX-License-Identifier: Apache-2.0
#include "attach.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

#include "job.h"
#include "system.h"

#define LOOK_MS 20
// For a command to end by itself once its input has.
#define GRACE_NS 10000000000

static bool has_ended(pid_t pid)
{
    siginfo_t news = {0};

    return waitid(P_PID, (id_t)pid, &news, WEXITED | WNOHANG | WNOWAIT) || news.si_pid;
}

void attach(struct session *session, const struct frame *request)
{
    struct pollfd host = {.fd = session->link.fd, .events = POLLRDHUP};
    uint64_t deadline_ns = UINT64_MAX;
    struct job job;

    signal(SIGCHLD, SIG_DFL);
    if (!job_start(&job, session, request)) {
        while (!has_ended(job.pid) && system_now_ns() < deadline_ns) {
            if (poll(&host, 1, LOOK_MS) > 0) {
                deadline_ns = system_now_ns() + GRACE_NS;
                host.fd = -1;
            }
        }
        kill(-job.pid, SIGKILL);
        waitpid(job.pid, NULL, 0);
    }
    job_release(&job, session);
    session->link.broken = true;
}

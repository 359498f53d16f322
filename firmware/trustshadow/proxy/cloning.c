// SPDX-License-Identifier: Apache-2.0
// The zombie of a new thread or process. Its session is claimed first, so none is ever left over.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "proxy.h"

#define STACK_BYTES (128 << 10)

struct birth {
    struct session session;
    uint64_t mask;
    pid_t id;
    sem_t has_started;
};

// Signals are held if it succeeds.
static int64_t begin(struct birth *birth, uint64_t ticket)
{
    if (!signals_hold(&birth->mask))
        return SHADOW_RESTART;
    if (session_open(&birth->session)) {
        if (!session_invoke(&birth->session, SHADOW_CLAIM, NULL, ticket))
            return 0;
        session_close(&birth->session);
    }
    signals_release(birth->mask);
    return -EAGAIN;
}

int64_t serve_fork(struct zombie *zombie, uint64_t ticket)
{
    struct birth birth;
    int64_t result = begin(&birth, ticket);

    if (result)
        return result;
    result = (birth.id = fork()) < 0 ? -errno : birth.id;
    if (birth.id) {
        close(birth.session.device);
    } else {
        sessions_close_others(&birth.session);
        zombie->session = birth.session;
        zombie_attach(zombie);
    }
    signals_release(birth.mask);
    return result;
}

static void *run_thread(void *given)
{
    struct birth *birth = given;
    struct zombie zombie = {.session = birth->session};
    uint64_t mask = birth->mask;

    birth->id = gettid();
    sem_post(&birth->has_started);
    signals_release(mask);
    zombie_run(zombie);
    return NULL;
}

int64_t serve_thread(uint64_t ticket)
{
    struct birth birth;
    pthread_attr_t attributes;
    pthread_t thread;
    int64_t result = begin(&birth, ticket);

    if (result)
        return result;
    sem_init(&birth.has_started, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    result = -pthread_create(&thread, &attributes, run_thread, &birth);
    signals_reinstall();
    if (result)
        session_close(&birth.session);
    while (!result && sem_wait(&birth.has_started))
        continue;
    signals_release(birth.mask);
    return result ?: birth.id;
}

// Linux then ends the other threads, closes descriptors, resets handlers and drops every mapping.
int64_t serve_exec(const struct zombie *zombie)
{
    char device[16], id[16], *command[] = {"trustshadow", "--after-exec", device, id, NULL};
    int64_t error;

    snprintf(device, sizeof(device), "%d", zombie->session.device);
    snprintf(id, sizeof(id), "%u", zombie->session.id);
    fcntl(zombie->session.device, F_SETFD, 0);
    error = program_call(SYS_execve, ARGUMENTS((uintptr_t) "/proc/self/exe", (uintptr_t)command,
                                               (uintptr_t)environ));
    fcntl(zombie->session.device, F_SETFD, FD_CLOEXEC);
    return error;
}

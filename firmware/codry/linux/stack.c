// SPDX-License-Identifier: Apache-2.0
#include "stack.h"

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cloud/world.h"

static int device = -1;
static pid_t stack;
static sigset_t usual_signals;

static int control(unsigned long order)
{
    int answer = ioctl(device, order);

    if (answer < 0)
        err(1, "/dev/codry");
    return answer;
}

static void wake(int signal)
{
    (void)signal;
}

static void open_device(void)
{
    sigset_t child;

    if ((device = open("/dev/codry", O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0)
        err(1, "Be root, on codry-cloud, with the module codry loaded: /dev/codry");
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, &usual_signals);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    // So that all of the stack's processes can be waited for, before its GPU is taken away.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    atexit(stack_stop);
}

// The link is not for it to read or write.
static _Noreturn void become_the_stack(char **command)
{
    sigprocmask(SIG_SETMASK, &usual_signals, NULL);
    if (!prctl(PR_SET_PDEATHSIG, SIGKILL) && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
        dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && !ioctl(device, CODRY_PLUG))
        execvp(command[0], command);
    warn("%s", command[0]);
    _exit(127);
}

void stack_start(char **command)
{
    if (device < 0)
        open_device();
    control(CODRY_RESTART);
    if ((stack = fork()) < 0)
        err(1, "The stack cannot start");
    setpgid(stack, stack);
    if (!stack)
        become_the_stack(command);
}

void stack_stop(void)
{
    if (stack <= 0)
        return;
    kill(-stack, SIGKILL);
    ioctl(device, CODRY_CUT);
    while (waitpid(-stack, NULL, 0) > 0)
        continue;
    stack = 0;
}

enum stack_news stack_await(struct codry_request *request)
{
    struct pollfd sources[] = {{device, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};

    for (;;) {
        siginfo_t news = {0};

        // First, so that all that it asked before is there to be read.
        waitid(P_PID, stack, &news, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
        if (read(device, request, sizeof(*request)) == sizeof(*request))
            return STACK_ASKS;
        if (news.si_pid)
            return news.si_code == CLD_STOPPED && news.si_status == SIGSTOP ? STACK_IS_DONE
                                                                            : STACK_HAS_DIED;
        if (ppoll(sources, 2, NULL, &usual_signals) > 0 && sources[1].revents)
            return LINK_HAS_NEWS;
    }
}

void stack_answer(uint32_t answer)
{
    if (write(device, &answer, sizeof(answer)) < 0)
        err(1, "/dev/codry");
}

uint32_t *world_map_buffer(size_t size)
{
    int file = control(CODRY_OPEN_BUFFER);
    void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);

    if (words == MAP_FAILED)
        err(1, "A buffer of the GPU cannot be mapped");
    close(file);
    return words;
}

void world_unmap_buffer(uint32_t *words, size_t size)
{
    munmap(words, size);
}

void world_interrupt(void)
{
    control(CODRY_INTERRUPT);
}

// SPDX-License-Identifier: Apache-2.0
#include <asm/unistd.h>

#include "parameters.h"

#define F(name, ...) [__NR_##name] = {true, {__VA_ARGS__}}

// clang-format off
#define NONE {UNUSED, 0, 0}
#define TIME_LEFT {OUT_IF_INTERRUPTED, 0, TIME}

// calls.c has its say on some of these first.
static const struct {
    bool is_covered;
    struct parameter parameters[6];
} calls[] = {
    // Files
    F(getdents64, V, EACH(OUT_BY_RESULT, 2, 1), V),
    F(readlinkat, V, P, EACH(OUT_BY_RESULT, 3, 1), V),
    F(newfstatat, V, P, O(STAT), V), F(fstat, V, O(STAT)),
    F(statfs, P, O(120)), F(fstatfs, V, O(120)),
    F(faccessat, V, P, V), F(mkdirat, V, P, V), F(mknodat, V, P, V, V), F(unlinkat, V, P, V),
    F(symlinkat, P, V, P), F(linkat, V, P, V, P, V),
    F(renameat, V, P, V, P), F(renameat2, V, P, V, P, V),
    F(fchmod, V, V), F(fchmodat, V, P, V), F(fchown, V, V, V), F(fchownat, V, P, V, V, V),
    F(utimensat, V, P, I(2 * TIME), V), F(umask, V), F(chdir, P), F(fchdir, V),
    F(lseek, V, V, V), F(ftruncate, V, V), F(flock, V, V), F(fadvise64, V, V, V, V),
    F(fsync, V), F(fdatasync, V), F(sync, NONE), F(syncfs, V),
    F(sendfile, V, V, IO(8), V), F(dup, V), F(dup3, V, V, V), F(pipe2, O(8), V),

    // Sockets
    F(socket, V, V, V), F(socketpair, V, V, V, O(8)), F(listen, V, V), F(shutdown, V, V),
    F(bind, V, EACH(IN, 2, 1), V), F(connect, V, EACH(IN, 2, 1), V),
    F(accept, V, ADDRESS_OUT), F(accept4, V, ADDRESS_OUT, V),
    F(getsockname, V, ADDRESS_OUT), F(getpeername, V, ADDRESS_OUT),
    F(setsockopt, V, V, V, EACH(IN, 4, 1), V), F(getsockopt, V, V, V, ADDRESS_OUT),
    F(sendto, V, EACH(IN, 2, 1), V, V, EACH(IN, 5, 1), V),
    F(recvfrom, V, EACH(OUT_BY_RESULT, 2, 1), V, V, ADDRESS_OUT),

    // Polling
    F(epoll_create1, V),
    F(eventfd2, V, V), F(timerfd_create, V, V), F(timerfd_settime, V, V, I(TIMER), O(TIMER)),

    // Time
    F(clock_gettime, V, O(TIME)), F(clock_getres, V, O(TIME)), F(gettimeofday, O(TIME), O(8)),
    F(nanosleep, I(TIME), TIME_LEFT), F(clock_nanosleep, V, V, I(TIME), TIME_LEFT),
    F(setitimer, V, I(TIMER), O(TIMER)), F(getitimer, V, O(TIMER)), F(times, O(32)),

    // Signals
    F(rt_sigprocmask, V, I(SIGNAL_SET), O(SIGNAL_SET), V), F(rt_sigpending, O(SIGNAL_SET), V),
    F(rt_sigsuspend, I(SIGNAL_SET), V),
    F(rt_sigtimedwait, I(SIGNAL_SET), O(SIGNAL_INFO), I(TIME), V),
    F(kill, V, V), F(tkill, V, V), F(tgkill, V, V, V),

    // Processes
    F(wait4, V, {OUT_IF_ANY, 0, 4}, V, {OUT_IF_ANY, 0, USAGE}),
     F(waitid, V, V, O(SIGNAL_INFO), V, O(USAGE)),
    F(getpid, NONE), F(getppid, NONE), F(gettid, NONE), F(setsid, NONE),
    F(getsid, V), F(getpgid, V), F(setpgid, V, V),
    F(getuid, NONE), F(geteuid, NONE), F(getgid, NONE), F(getegid, NONE),
    F(setuid, V), F(setgid, V), F(setreuid, V, V), F(setregid, V, V),
    F(setresuid, V, V, V), F(setresgid, V, V, V),
    F(getresuid, O(4), O(4), O(4)), F(getresgid, O(4), O(4), O(4)),
    F(setgroups, V, EACH(IN, 0, 4)),
    F(prlimit64, V, V, I(16), O(16)), F(getrlimit, V, O(16)), F(setrlimit, V, I(16)),
    F(getrusage, V, O(USAGE)), F(getpriority, V, V), F(setpriority, V, V, V),
    F(sched_yield, NONE), F(sched_getaffinity, V, V, EACH(OUT_BY_RESULT, 1, 1)),
    F(uname, O(390)), F(sysinfo, O(112)), F(getcpu, O(4), O(4)),
};
// clang-format on

const struct parameter *forwarded_parameters(uint32_t number)
{
    return number < sizeof(calls) / sizeof(*calls) && calls[number].is_covered
               ? calls[number].parameters
               : NULL;
}

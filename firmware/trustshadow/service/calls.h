// SPDX-License-Identifier: Apache-2.0
// System calls. Each takes the program's x0 to x5, and returns what Linux would.
#pragma once

#include "shadow.h"

// calls.c
void calls_handle(void);
// Logs it, once for each process, and returns -ENOSYS.
int64_t calls_not_covered(uint32_t number);

// forwarding.c: the calls that need only their arguments marshalled.
enum passing {
    UNUSED, // Linux gets 0, and not what the register happens to hold
    VALUE,
    PATH,
    IN, // `size` bytes, or with `count` so many for each that the argument of that number counts
    OUT,
    IN_OUT,
    OUT_IF_INTERRUPTED,
    OUT_IF_ANY,    // The result is above 0
    OUT_BY_RESULT, // As many as the call returns, which is checked
    OUT_BY_LENGTH, // As many as the next argument points to, before and after
    LENGTH,
    DESCRIPTOR_SET,
};

struct parameter {
    uint8_t passing, count; // `count` is an argument's number plus one
    uint16_t size;
};

int64_t forward_as(uint32_t number, const struct parameter parameters[6], const uint64_t *x);
// By forwarded_calls.c, or else as not covered.
int64_t forward(uint32_t number, const uint64_t *x);
const struct parameter *forwarded_parameters(uint32_t number);

typedef int64_t call(const uint64_t *x);

call call_mmap, call_munmap, call_mprotect, call_madvise, call_brk;
call call_openat, call_close, call_dup, call_dup3, call_fcntl, call_chdir, call_fchdir;
call call_unlinkat, call_renameat, call_renameat2, call_linkat, call_fstat, call_newfstatat;
call call_read, call_write, call_pread64, call_pwrite64, call_readv, call_writev, call_preadv;
call call_pwritev, call_lseek, call_ftruncate, call_sendfile, call_getrandom;
call call_faccessat, call_getcwd, call_readlinkat, call_symlinkat;
call call_that_opens, call_pipe2, call_socketpair;
call call_ioctl, call_prctl, call_getgroups, call_sendmsg, call_recvmsg, call_sendto, call_recvfrom;
call call_pselect6, call_ppoll, call_epoll_ctl, call_epoll_pwait;
call call_rt_sigaction, call_rt_sigreturn, call_sigaltstack;
call call_clone, call_exit, call_exit_group, call_set_tid_address, call_futex, call_execve;

// signals.c
#define SIGNAL_RETURN_AT HIGH_USER_START
void signals_deliver(void);
void signals_raise_fault(int signal, uint64_t address);
void signals_start_afresh(void);

// polling.c
void polling_forget(struct process *process, int descriptor);

// futexes.c
int64_t futex_wake(uint64_t address, uint32_t most, uint32_t bits);

// exec.c
_Noreturn void exec_first_program(void);

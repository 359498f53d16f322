// SPDX-License-Identifier: Apache-2.0
#include "calls.h"

#include <asm/unistd.h>
#include <errno.h>

#include "files.h"

#define OWN(name) [__NR_##name] = call_##name
#define OPENS(name) [__NR_##name] = call_that_opens
#define DECLINED(name) [__NR_##name] = decline

// A C library asks for these, and does as well without. So they are not logged.
static int64_t decline(const uint64_t *x)
{
    (void)x;
    return -ENOSYS;
}

// clang-format off
static call *const own_calls[] = {
    OWN(mmap), OWN(munmap), OWN(mprotect), OWN(madvise), OWN(brk),
    OWN(openat), OWN(close), OWN(dup), OWN(dup3), OWN(fcntl), OWN(pipe2), OWN(socketpair),
    OPENS(socket), OPENS(accept), OPENS(accept4),
    OPENS(epoll_create1), OPENS(eventfd2), OPENS(timerfd_create),
    OWN(chdir), OWN(fchdir), OWN(getcwd), OWN(readlinkat), OWN(symlinkat), OWN(faccessat),
    OWN(unlinkat), OWN(renameat), OWN(renameat2), OWN(linkat), OWN(fstat), OWN(newfstatat),
    OWN(read), OWN(write), OWN(pread64), OWN(pwrite64), OWN(readv), OWN(writev), OWN(preadv),
    OWN(pwritev), OWN(lseek), OWN(ftruncate), OWN(sendfile), OWN(getrandom),
    OWN(ioctl), OWN(prctl), OWN(getgroups), OWN(sendmsg), OWN(recvmsg), OWN(sendto), OWN(recvfrom),
    OWN(pselect6), OWN(ppoll), OWN(epoll_ctl), OWN(epoll_pwait),
    OWN(rt_sigaction), OWN(rt_sigreturn), OWN(sigaltstack),
    OWN(clone), OWN(exit), OWN(exit_group), OWN(set_tid_address), OWN(futex), OWN(execve),
    DECLINED(clone3), DECLINED(rseq), DECLINED(set_robust_list), DECLINED(mremap), DECLINED(statx),
    DECLINED(close_range), DECLINED(copy_file_range), DECLINED(faccessat2),
};
// clang-format on

int64_t calls_not_covered(uint32_t number)
{
    uint64_t *reported = &current->process->reported_calls[number / 64 % 8],
             bit = 1ull << number % 64;

    if (!(*reported & bit)) {
        *reported |= bit;
        say("system call %u is not covered", number);
    }
    return -ENOSYS;
}

void calls_handle(void)
{
    struct registers *registers = &current->registers;
    uint32_t number = registers->x[8];
    call *own = number < sizeof(own_calls) / sizeof(*own_calls) ? own_calls[number] : NULL;
    int64_t result = own ? own(registers->x) : forward(number, registers->x);

    files_let_go(current);
    if (result == SHADOW_RESTART && number != __NR_rt_sigreturn)
        registers->pc -= 4;
    else
        registers->x[0] = result;
}

// SPDX-License-Identifier: Apache-2.0
// Which descriptors a process has, and what stands behind each.
#include <asm/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <secure/memory.h>

#include "files.h"
#include "parameters.h"
#include "space.h"

#define LOCK_BYTES 32

struct open_file *files_find(int descriptor)
{
    return (unsigned)descriptor < MAX_DESCRIPTORS ? current->process->files[descriptor] : NULL;
}

static void release(struct open_file *file)
{
    if (!file || --file->references)
        return;
    if (file->protected)
        protected_release(file->protected);
    secure_free(file);
}

struct open_file *files_hold(int descriptor)
{
    return files_hold_file(files_find(descriptor));
}

struct open_file *files_hold_file(struct open_file *file)
{
    if (file)
        file->references++;
    release(current->held_file);
    return current->held_file = file;
}

void files_let_go(struct thread *thread)
{
    protected_unlock(thread);
    release(thread->held_file);
    thread->held_file = NULL;
}

static void forget(struct process *process, int descriptor)
{
    if ((unsigned)descriptor < MAX_DESCRIPTORS) {
        release(process->files[descriptor]);
        process->files[descriptor] = NULL;
        process->is_open[descriptor] = false;
        polling_forget(process, descriptor);
    }
}

// Under the number of a protected file that is still open, another would get its secrets.
int64_t files_adopt(int64_t descriptor, struct open_file *file, bool closes_on_exec)
{
    struct process *process = current->process;

    if (is_error(descriptor))
        return descriptor;
    if ((uint64_t)descriptor > INT32_MAX ||
        (descriptor < MAX_DESCRIPTORS && process->is_open[descriptor]))
        fail("descriptor");
    if (descriptor >= MAX_DESCRIPTORS) {
        CALL(__NR_close, descriptor);
        return -EMFILE;
    }
    if (file)
        file->references++;
    process->files[descriptor] = file;
    process->is_open[descriptor] = true;
    process->closes_on_exec[descriptor] = closes_on_exec;
    return descriptor;
}

// Whether these outlast an exec is not followed, so they are forgotten there.
int64_t call_that_opens(const uint64_t *x)
{
    return files_adopt(forward(current->registers.x[8], x), NULL, true);
}

static int64_t open_pair(uint32_t number, const uint64_t *x, uint64_t pair_at)
{
    int64_t error = forward(number, x);
    int pair[2];

    if (error || !user_read(pair, pair_at, sizeof(pair)))
        return is_error(error) ? error : -EFAULT;
    for (unsigned i = 0; i < 2; i++)
        if (is_error(files_adopt((uint32_t)pair[i], NULL, true)))
            return -EMFILE;
    return 0;
}

int64_t call_pipe2(const uint64_t *x)
{
    return open_pair(__NR_pipe2, x, x[0]);
}

int64_t call_socketpair(const uint64_t *x)
{
    return open_pair(__NR_socketpair, x, x[3]);
}

void files_inherit(struct process *process)
{
    for (int descriptor = 0; descriptor < MAX_DESCRIPTORS; descriptor++)
        if (process->files[descriptor])
            process->files[descriptor]->references++;
}

void files_close_all(struct process *process)
{
    for (int descriptor = 0; descriptor < MAX_DESCRIPTORS; descriptor++)
        release(process->files[descriptor]);
}

void files_close_for_exec(void)
{
    for (int descriptor = 0; descriptor < MAX_DESCRIPTORS; descriptor++)
        if (current->process->closes_on_exec[descriptor])
            forget(current->process, descriptor);
}

// It is forgotten first, since Linux may give its number to another thread at once.
int64_t call_close(const uint64_t *x)
{
    forget(current->process, x[0]);
    return CALL(__NR_close, x[0]);
}

int64_t call_dup(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);

    return files_adopt(forward(__NR_dup, x), file, false);
}

int64_t call_dup3(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);
    int64_t result = forward(__NR_dup3, x);

    if (is_error(result))
        return result;
    forget(current->process, x[1]);
    return files_adopt((int)x[1], file, x[2] & O_CLOEXEC);
}

// Linux has a protected file open with other flags than the program gave.
static int64_t protected_flags(struct open_file *file, int command, int flags)
{
    if (command == F_GETFL)
        return file->flags & ~(O_CREAT | O_EXCL | O_TRUNC | O_CLOEXEC);
    file->flags = (file->flags & ~O_APPEND) | (flags & O_APPEND);
    return 0;
}

int64_t call_fcntl(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);
    int command = x[1];

    switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return files_adopt(forward_as(__NR_fcntl, PARAMETERS(V, V, V), x), file,
                           command != F_DUPFD);
    case F_GETLK:
    case F_OFD_GETLK:
        return forward_as(__NR_fcntl, PARAMETERS(V, V, IO(LOCK_BYTES)), x);
    case F_SETLK:
    case F_SETLKW:
    case F_OFD_SETLK:
    case F_OFD_SETLKW:
        return forward_as(__NR_fcntl, PARAMETERS(V, V, I(LOCK_BYTES)), x);
    case F_GETFL:
    case F_SETFL:
        if (file && file->kind == FILE_PROTECTED)
            return protected_flags(file, command, x[2]);
        break;
    case F_SETFD:
        if ((unsigned)x[0] < MAX_DESCRIPTORS)
            current->process->closes_on_exec[(int)x[0]] = x[2] & FD_CLOEXEC;
        break;
    case F_GETFD:
    case F_SETOWN:
    case F_SETPIPE_SZ:
        break;
    default:
        return calls_not_covered(__NR_fcntl);
    }
    return forward_as(
        __NR_fcntl, PARAMETERS(V, V, V),
        ARGUMENTS(x[0], command, command == F_GETFD || command == F_GETFL ? 0 : x[2]));
}

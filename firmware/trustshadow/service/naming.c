// SPDX-License-Identifier: Apache-2.0
// Calls that name a file without opening it.
#include <asm/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "application.h"
#include "calls.h"
#include "files.h"
#include "space.h"

static int64_t move_to(int64_t result, const char *folder)
{
    if (!result)
        memcpy(current->process->folder, folder, strlen(folder) + 1);
    return is_error(result) || !result ? result : -EIO;
}

int64_t call_chdir(const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];

    return files_resolve(AT_FDCWD, x[0], path, resolved)
               ?: move_to(forward(__NR_chdir, x), resolved);
}

int64_t call_fchdir(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);

    return file ? move_to(forward(__NR_fchdir, x), file->path) : -EBADF;
}

int64_t call_unlinkat(const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];
    int64_t error = files_resolve(x[0], x[1], path, resolved);

    if (error)
        return error;
    if (files_is_protected(resolved) && !(x[2] & AT_REMOVEDIR))
        return protected_unlink(resolved);
    return forward(__NR_unlinkat, x);
}

static bool leads_to_protected(const char *resolved)
{
    return manifest_leads_to_protected(&current->process->application->manifest, resolved);
}

// A protected file is bound to its path, folders and all. As across file systems, mv then copies.
static int64_t give_second_name(uint32_t number, const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];

    for (unsigned i = 0; i < 4; i += 2) {
        int64_t error = files_resolve(x[i], x[i + 1], path, resolved);

        if (error || leads_to_protected(resolved))
            return error ?: -EXDEV;
    }
    return forward(number, x);
}

int64_t call_renameat(const uint64_t *x)
{
    return give_second_name(__NR_renameat, x);
}

int64_t call_renameat2(const uint64_t *x)
{
    return give_second_name(__NR_renameat2, x);
}

int64_t call_linkat(const uint64_t *x)
{
    return give_second_name(__NR_linkat, x);
}

static int64_t tell_size(uint64_t status, uint64_t size)
{
    return user_write(status + offsetof(struct stat, st_size), &size, sizeof(size)) ? 0 : -EFAULT;
}

int64_t call_fstat(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);
    int64_t result = forward(__NR_fstat, x);

    if (result || !file || (file->kind != FILE_MEASURED && file->kind != FILE_PROTECTED))
        return result;
    return tell_size(x[1], files_size(file));
}

int64_t call_newfstatat(const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];
    int64_t result = user_read_text(path, x[1], PATH_BYTES);
    struct stat status;

    if (!result && x[3] & AT_EMPTY_PATH && (int)x[0] != AT_FDCWD)
        return call_fstat(ARGUMENTS(x[0], x[2]));
    if ((result = files_resolve(x[0], x[1], path, resolved)))
        return result;
    if (!files_is_protected(resolved))
        return forward(__NR_newfstatat, x);
    protected_lock();
    result = forward(__NR_newfstatat, x);
    if (!result && user_read(&status, x[2], sizeof(status)) && S_ISREG(status.st_mode))
        return tell_size(x[2], protected_size_by_path(resolved));
    if (!result || result == -ENOENT)
        protected_expect_absent(resolved);
    return result;
}

int64_t call_faccessat(const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];
    int64_t result = files_resolve(x[0], x[1], path, resolved);

    if (result || !files_is_protected(resolved))
        return result ?: forward(__NR_faccessat, x);
    protected_lock();
    if ((result = forward(__NR_faccessat, x)) == -ENOENT)
        protected_expect_absent(resolved);
    return result;
}

// Programs build their paths from these answers, so Linux could lead one past the protection.
int64_t call_getcwd(const uint64_t *x)
{
    size_t size = strlen(current->process->folder) + 1;

    if (size > x[1])
        return -ERANGE;
    return user_write(x[0], current->process->folder, size) ? (int64_t)size : -EFAULT;
}

int64_t call_readlinkat(const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];
    int64_t result = files_resolve(x[0], x[1], path, resolved);

    if (!result && !strcmp(resolved, "/proc/self/exe")) { // To Linux, that is the proxy
        size_t length = strnlen(current->process->program, x[3]);

        return user_write(x[2], current->process->program, length) ? (int64_t)length : -EFAULT;
    }
    result = result ?: forward(__NR_readlinkat, x);
    return !is_error(result) && leads_to_protected(resolved) ? -EINVAL : result;
}

int64_t call_symlinkat(const uint64_t *x)
{
    char path[PATH_BYTES], link[PATH_BYTES], target[PATH_BYTES];
    int64_t result =
        files_resolve(x[1], x[2], path, link) ?: user_read_text(path, x[0], PATH_BYTES);

    if (result < 0)
        return result;
    *strrchr(link, '/') = '\0';
    if (!path_resolve(target, link, path) || leads_to_protected(target))
        return -EPERM;
    return forward(__NR_symlinkat, x);
}

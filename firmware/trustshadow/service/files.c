// SPDX-License-Identifier: Apache-2.0
// Opening: what a path stands for.
#include "files.h"

#include <asm/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "application.h"
#include "space.h"

int64_t files_resolve(int folder, uint64_t given, char path[PATH_BYTES], char resolved[PATH_BYTES])
{
    int64_t length = user_read_text(path, given, PATH_BYTES);
    const char *from = current->process->folder;

    if (length < 0)
        return length;
    if (folder != AT_FDCWD && *path != '/') {
        if (!files_find(folder)) // Where it leads is not known, and it may be to a protected file
            return -EBADF;
        from = files_find(folder)->path;
    }
    return path_resolve(resolved, from, path) ? 0 : -ENAMETOOLONG;
}

static const struct manifest_name *named(enum name_kind kind, const char *resolved)
{
    return manifest_find(&current->process->application->manifest, kind, resolved);
}

bool files_is_protected(const char *resolved)
{
    return named(NAME_PROTECTED, resolved) && !named(NAME_DATA, resolved);
}

static void classify(struct open_file *file)
{
    const struct manifest_name *name =
        named(NAME_DATA, file->path) ?: named(NAME_LIBRARY, file->path);

    if (name) {
        file->kind = FILE_MEASURED;
        file->measured = name->file;
    } else if (files_is_protected(file->path)) {
        file->kind = FILE_PROTECTED;
    } else if (!strcmp(file->path, "/dev/urandom") || !strcmp(file->path, "/dev/random")) {
        file->kind = FILE_RANDOM;
    }
}

struct open_file *files_describe(const char *resolved, int flags)
{
    struct open_file *file = allocate(sizeof(*file) + strlen(resolved) + 1);

    *file = (struct open_file){.flags = flags};
    memcpy(file->path, resolved, strlen(resolved));
    classify(file);
    return files_hold_file(file);
}

static bool is_for_the_loader(const char *path)
{
    return !strcmp(path, "/etc/ld.so.cache") || !strcmp(path, "/etc/ld.so.preload");
}

// Such as /dev/stdout, if that is a protected file.
static const char *past_descriptor_link(const char *path)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    const struct open_file *file = NULL;
    const char *digit = strrchr(path, '/') + 1;
    unsigned number = 0;

    for (int i = 0; i < 3; i++)
        if (!strcmp(path, standard[i]))
            file = files_find(i);
    if (!strncmp(path, "/dev/fd/", 8) || !strncmp(path, "/proc/self/fd/", 14)) {
        for (; *digit >= '0' && *digit <= '9' && number < MAX_DESCRIPTORS; digit++)
            number = 10 * number + *digit - '0';
        file = files_find(number);
    }
    return file && file->kind == FILE_PROTECTED ? file->path : path;
}

int64_t call_openat(const uint64_t *x)
{
    char path[PATH_BYTES], resolved[PATH_BYTES];
    int64_t result = files_resolve(x[0], x[1], path, resolved);
    int flags = x[2], mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? x[3] : 0;
    struct open_file *file;

    if (result)
        return result;
    if (is_for_the_loader(resolved) && !named(NAME_DATA, resolved))
        return -ENOENT;
    file = files_describe(past_descriptor_link(resolved), flags);
    if (file->kind == FILE_MEASURED && (flags & O_ACCMODE) != O_RDONLY)
        return -EACCES;
    if (file->kind == FILE_PROTECTED)
        result = protected_open(file, mode);
    else
        result = PROGRAM_CALL(__NR_openat, x[0], data_put(0, path, strlen(path) + 1), flags, mode);
    return files_adopt(result, file, flags & O_CLOEXEC);
}

uint64_t files_size(const struct open_file *file)
{
    if (file->kind == FILE_PROTECTED)
        return protected_size(file);
    return current->process->application->manifest.files[file->measured].size;
}

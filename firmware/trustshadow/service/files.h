// SPDX-License-Identifier: Apache-2.0
// What the runtime knows of the files that a program has opened by a path.
#pragma once

#include "shadow.h"

enum file_kind {
    FILE_PLAIN,
    FILE_RANDOM,
    FILE_MEASURED,
    FILE_PROTECTED,
    FILE_SEALED_OFF, // At a protected path, and by Linux's word no regular file
};

// Descriptors share it through dup and fork.
struct open_file {
    unsigned references;
    enum file_kind kind;
    int flags;
    uint64_t position; // Of a measured or protected one
    uint32_t measured;
    struct protected_file *protected;
    char path[];
};

// NULL for any other descriptor.
struct open_file *files_find(int descriptor);
// These make it last until the system call ends, even if it is closed.
struct open_file *files_hold(int descriptor);
struct open_file *files_hold_file(struct open_file *file);
// A new one, which is held likewise.
struct open_file *files_describe(const char *resolved, int flags);
void files_let_go(struct thread *thread);

// Checks and notes a new descriptor, or passes an error on.
int64_t files_adopt(int64_t descriptor, struct open_file *file, bool closes_on_exec);
void files_inherit(struct process *process);
void files_close_all(struct process *process);
void files_close_for_exec(void);

// Reads a path that a program gives, and resolves it. Returns 0 or -errno.
int64_t files_resolve(int folder, uint64_t given, char path[PATH_BYTES], char resolved[PATH_BYTES]);
bool files_is_protected(const char *resolved);
// Of a measured or protected one.
uint64_t files_size(const struct open_file *file);

// protected.c. Each takes a descriptor of the file, and returns as its system call does.
int64_t protected_open(struct open_file *file, int mode);
int64_t protected_read(struct open_file *file, int descriptor, uint64_t to, size_t size,
                       uint64_t at);
// With O_APPEND it moves `*at` to the end first.
int64_t protected_write(struct open_file *file, int descriptor, uint64_t from, size_t size,
                        uint64_t *at);
int64_t protected_truncate(struct open_file *file, int descriptor, uint64_t size);
int64_t protected_unlink(const char *resolved);
uint64_t protected_size(const struct open_file *file);
uint64_t protected_size_by_path(const char *resolved);
void protected_release(struct protected_file *file);
// Ends the process if the file is known to be there.
void protected_expect_absent(const char *resolved);
// Until the system call ends.
void protected_lock(void);
void protected_unlock(const struct thread *thread);

// SPDX-License-Identifier: Apache-2.0
// Protected files as a program sees them. One thread at a time works on any, in one on-chip page.
#include <asm/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <secure/memory.h>
#include <sodium/crypto_generichash.h>
#include <sodium/randombytes.h>
#include <string.h>
#include <sys/stat.h>

#include "application.h"
#include "files.h"
#include "sealed_file.h"
#include "space.h"

#define OWN_FLAGS (O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_DIRECT)

static uint8_t block[BLOCK_BYTES];
static const struct thread *worker;
// Those that have a name, or had one: a file that was deleted must not come back.
static struct protected_file *known;

void protected_lock(void)
{
    while (worker && worker != current)
        CALL(__NR_sched_yield, 0);
    worker = current;
}

void protected_unlock(const struct thread *thread)
{
    if (worker == thread)
        worker = NULL;
}

void protected_release(struct protected_file *file)
{
    struct protected_file **link = &known;

    if (--file->references == 1 && file->state == UNSEEN) { // There is nothing to remember
        while (*link && *link != file)
            link = &(*link)->next;
        if (*link) {
            *link = file->next;
            file->references = 0;
        }
    }
    if (file->references)
        return;
    secure_free(file->versions);
    secure_free(file);
}

static struct protected_file **find(const char *path, uint8_t key[32])
{
    struct protected_file **link = &known;

    crypto_generichash(key, 32, (const uint8_t *)path, strlen(path),
                       current->process->application->key, APPLICATION_KEY_BYTES);
    while (*link && memcmp((*link)->key, key, 32))
        link = &(*link)->next;
    return link;
}

// With `anew`, whoever has the old one open keeps that, as after an unlink.
static struct protected_file *record_of(const char *path, bool anew)
{
    uint8_t key[32];
    struct protected_file **link = find(path, key), *old = *link;

    if (old && !anew)
        return old;
    *link = allocate(sizeof(**link));
    **link = (struct protected_file){.next = old ? old->next : NULL, .references = 1};
    memcpy((*link)->key, key, sizeof(key));
    if (old)
        protected_release(old);
    return *link;
}

void protected_expect_absent(const char *resolved)
{
    uint8_t key[32];
    const struct protected_file *file = *find(resolved, key);

    if (file && file->state == PRESENT)
        fail("protected-file-version");
}

static int64_t open_stored(const struct open_file *file, int flags, int mode)
{
    return CALL(__NR_openat, AT_FDCWD, data_put(0, file->path, strlen(file->path) + 1),
                (file->flags & ~OWN_FLAGS) | flags | O_NONBLOCK, mode);
}

static int64_t start_file(struct protected_file *stored, int descriptor)
{
    struct file_header header = {.size = 0};
    int64_t error;

    randombytes_buf(header.id, sizeof(header.id));
    if (!(error = sealed_write_header(stored, descriptor, header)))
        stored->state = PRESENT;
    return error;
}

static int64_t take_up(struct open_file *file, int descriptor)
{
    struct protected_file *stored = file->protected;
    struct stat status;
    int64_t error = CALL(__NR_fstat, descriptor, data_address(0));

    if (error)
        return is_error(error) ? error : -EIO;
    data_get(&status, 0, sizeof(status));
    if (!S_ISREG(status.st_mode) && stored->state != PRESENT) {
        file->kind = FILE_SEALED_OFF;
        return 0;
    }
    // An empty one is new, or was cut short as it was made.
    if (!status.st_size && stored->state != PRESENT)
        return (file->flags & O_ACCMODE) == O_RDONLY ? 0 : start_file(stored, descriptor);
    if (!status.st_size || stored->state == ABSENT)
        fail("protected-file-version");
    if ((error = sealed_read_header(stored, descriptor)))
        return error;
    stored->state = PRESENT;
    if (file->flags & O_TRUNC && (file->flags & O_ACCMODE) != O_RDONLY)
        return protected_truncate(file, descriptor, 0);
    return 0;
}

int64_t protected_open(struct open_file *file, int mode)
{
    int access = (file->flags & O_ACCMODE) == O_RDONLY ? O_RDONLY : O_RDWR;
    int64_t descriptor, error;

    if ((file->flags & O_TMPFILE) == O_TMPFILE)
        return -EOPNOTSUPP;
    protected_lock();
    file->protected = record_of(file->path, false);
    file->protected->references++;
    descriptor = open_stored(file, access | (file->flags & (O_CREAT | O_EXCL)), mode);
    if (descriptor == -ENOENT)
        protected_expect_absent(file->path);
    if (is_error(descriptor))
        return descriptor;
    if ((error = take_up(file, descriptor)))
        CALL(__NR_close, descriptor);
    return error ?: descriptor;
}

int64_t protected_unlink(const char *resolved)
{
    int64_t result;

    protected_lock();
    result = CALL(__NR_unlinkat, AT_FDCWD, data_put(0, resolved, strlen(resolved) + 1), 0);
    if (!result || result == -ENOENT)
        record_of(resolved, true)->state = ABSENT;
    return result;
}

uint64_t protected_size(const struct open_file *file)
{
    return file->protected->header.size;
}

uint64_t protected_size_by_path(const char *resolved)
{
    struct open_file *file = files_describe(resolved, O_RDONLY);
    int64_t descriptor;

    protected_lock();
    if (record_of(resolved, false)->state == PRESENT)
        return record_of(resolved, false)->header.size;
    if (is_error(descriptor = protected_open(file, 0)))
        return 0;
    // This would drop the process's locks on the file, but one that is not known has none.
    CALL(__NR_close, descriptor);
    return protected_size(file);
}

// What lies past the file's end is zeros, whatever is stored.
static int64_t load_block(struct protected_file *stored, int descriptor, uint64_t start)
{
    uint64_t size = stored->header.size, valid = size > start ? size - start : 0;
    int64_t error = valid ? sealed_read_block(stored, descriptor, start / BLOCK_BYTES, block) : 0;

    if (valid < BLOCK_BYTES)
        memset(block + valid, 0, BLOCK_BYTES - valid);
    return error;
}

static size_t piece_of(uint64_t at, size_t left)
{
    return BLOCK_BYTES - at % BLOCK_BYTES < left ? BLOCK_BYTES - at % BLOCK_BYTES : left;
}

int64_t protected_read(struct open_file *file, int descriptor, uint64_t to, size_t size,
                       uint64_t at)
{
    uint64_t end;

    protected_lock();
    end = protected_size(file);
    size = at >= end ? 0 : end - at < size ? end - at : size;
    for (size_t done = 0, piece; done < size; done += piece, at += piece) {
        int64_t error = load_block(file->protected, descriptor, at - at % BLOCK_BYTES);

        piece = piece_of(at, size - done);
        if (error || !user_write(to + done, block + at % BLOCK_BYTES, piece))
            return done ? (int64_t)done : error ?: -EFAULT;
    }
    return size;
}

// Stores zeros from the file's end up to the block that `until` lies in or starts.
static int64_t fill_gap(struct protected_file *stored, int descriptor, uint64_t until)
{
    uint64_t size = stored->header.size;

    for (uint64_t start = size - size % BLOCK_BYTES; start + BLOCK_BYTES <= until;
         start += BLOCK_BYTES) {
        int64_t error = load_block(stored, descriptor, start)
                            ?: sealed_write_block(stored, descriptor, start / BLOCK_BYTES, block);

        if (error)
            return error;
    }
    return 0;
}

static int64_t set_size(struct protected_file *stored, int descriptor, uint64_t size)
{
    struct file_header header = stored->header;

    header.size = size;
    return sealed_write_header(stored, descriptor, header);
}

// The header comes last, so a write that is cut short leaves a file that can be read.
int64_t protected_write(struct open_file *file, int descriptor, uint64_t from, size_t size,
                        uint64_t *at)
{
    struct protected_file *stored = file->protected;
    size_t done = 0;
    int64_t error;

    protected_lock();
    if (file->flags & O_APPEND)
        *at = stored->header.size;
    if (!size || *at > LARGEST_FILE - size)
        return size ? -EFBIG : 0;
    error = fill_gap(stored, descriptor, *at);
    while (!error && done < size) {
        uint64_t here = *at + done, within = here % BLOCK_BYTES;
        size_t piece = piece_of(here, size - done);

        error = piece < BLOCK_BYTES ? load_block(stored, descriptor, here - within) : 0;
        if (!error && !user_read(block + within, from + done, piece))
            error = -EFAULT;
        error = error ?: sealed_write_block(stored, descriptor, here / BLOCK_BYTES, block);
        done += error ? 0 : piece;
    }
    if (done && *at + done > stored->header.size &&
        (error = set_size(stored, descriptor, *at + done)))
        return error;
    return done ? (int64_t)done : error;
}

int64_t protected_truncate(struct open_file *file, int descriptor, uint64_t size)
{
    struct protected_file *stored = file->protected;
    int64_t error = size > LARGEST_FILE ? -EFBIG : 0;

    protected_lock();
    if (!error && size > stored->header.size)
        error = fill_gap(stored, descriptor, size + BLOCK_BYTES - 1);
    return error ?: set_size(stored, descriptor, size) ?: CALL(__NR_ftruncate, descriptor, sealed_bytes_for(size));
}

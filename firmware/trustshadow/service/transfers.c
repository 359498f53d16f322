// SPDX-License-Identifier: Apache-2.0
// Reading and writing. Only plain files, pipes and sockets pass through Linux in the clear.
#include <asm/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <secure/random.h>
#include <sys/mman.h>

#include "application.h"
#include "buffers.h"
#include "calls.h"
#include "files.h"
#include "space.h"

#define MOST_AT_ONCE 0x7ffff000 // As in Linux

struct transfer {
    int descriptor;
    bool writes, is_vector, has_offset;
    uint64_t buffer, size, offset; // With `is_vector`, the iovecs and their count
};

static int64_t read_random(uint64_t to, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        uint8_t *bytes = space_touch(to + done, PROT_WRITE);

        piece = SHADOW_PAGE - (to + done) % SHADOW_PAGE;
        piece = piece < size - done ? piece : size - done;
        if (!bytes || !secure_random(bytes, piece))
            return bytes ? -EIO : -EFAULT;
    }
    return size;
}

int64_t call_getrandom(const uint64_t *x)
{
    return read_random(x[0], x[1] < MOST_AT_ONCE ? x[1] : MOST_AT_ONCE);
}

static int64_t read_measured(const struct open_file *file, int descriptor, uint64_t to, size_t size,
                             uint64_t at)
{
    uint64_t end = files_size(file);

    size = at >= end ? 0 : end - at < size ? end - at : size;
    for (size_t done = 0, piece; done < size; done += piece, at += piece) {
        const uint8_t *page = application_read(current->process->application, file->measured,
                                               at / SHADOW_PAGE, descriptor);

        piece = SHADOW_PAGE - at % SHADOW_PAGE;
        piece = piece < size - done ? piece : size - done;
        if (!user_write(to + done, page + at % SHADOW_PAGE, piece))
            return -EFAULT;
    }
    return size;
}

static int64_t serve_buffer(struct open_file *file, const struct transfer *transfer,
                            uint64_t buffer, size_t size, uint64_t *at)
{
    int descriptor = transfer->descriptor;

    if (size > MOST_AT_ONCE)
        size = MOST_AT_ONCE;
    if (file->kind == FILE_RANDOM) // What is written to it would be a seed, and may be secret
        return transfer->writes ? (int64_t)size : read_random(buffer, size);
    if (file->kind == FILE_MEASURED)
        return read_measured(file, descriptor, buffer, size, *at);
    return transfer->writes ? protected_write(file, descriptor, buffer, size, at)
                            : protected_read(file, descriptor, buffer, size, *at);
}

static int64_t serve(struct open_file *file, const struct transfer *transfer)
{
    uint64_t count = transfer->is_vector ? transfer->size : 1, offset = transfer->offset;
    uint64_t *at = transfer->has_offset ? &offset : &file->position;
    int64_t done = 0;

    if (file->kind == FILE_SEALED_OFF)
        return -EISDIR;
    if ((file->flags & O_ACCMODE) == (transfer->writes ? O_RDONLY : O_WRONLY))
        return -EBADF;
    if (count > MAX_BUFFERS || (int64_t)offset < 0)
        return -EINVAL;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t buffer[2] = {transfer->buffer, transfer->size};
        int64_t moved = -EFAULT;

        if (!transfer->is_vector || user_read(buffer, transfer->buffer + 16 * i, sizeof(buffer)))
            moved = serve_buffer(file, transfer, buffer[0], buffer[1], at);
        if (moved < 0)
            return done ?: moved;
        *at += moved;
        done += moved;
        if ((uint64_t)moved < buffer[1])
            break;
    }
    return done;
}

static int64_t move(const struct transfer *transfer, enum movement how, size_t skip, size_t most)
{
    size_t size = transfer->size - skip < most ? transfer->size - skip : most;

    if (transfer->is_vector)
        return buffers_move(how, transfer->buffer, transfer->size, skip, 0, most);
    if ((how == GATHER && !user_to_data(0, transfer->buffer + skip, size)) ||
        (how == SCATTER && !data_to_user(transfer->buffer + skip, 0, size)))
        return -EFAULT;
    return size;
}

// A second read of a pipe or a socket might wait for what the program does not need.
static int64_t pass_on(const struct transfer *transfer, bool is_file)
{
    static const uint32_t numbers[2][2] = {{__NR_read, __NR_pread64}, {__NR_write, __NR_pwrite64}};

    for (int64_t done = 0;;) {
        int64_t size = move(transfer, transfer->writes ? GATHER : MEASURE, done, SHADOW_DATA_BYTES);
        int64_t moved = size;

        if (size > 0 || (!size && !done))
            moved = PROGRAM_CALL(numbers[transfer->writes][transfer->has_offset],
                                 transfer->descriptor, data_address(0), size,
                                 transfer->has_offset ? transfer->offset + done : 0);
        checked_count(moved, size, transfer->writes ? "write-length" : "read-length");
        if (moved > 0 && !transfer->writes)
            moved = move(transfer, SCATTER, done, moved);
        if (moved < 0)
            return done ?: moved;
        done += moved;
        if (moved < SHADOW_DATA_BYTES || !(transfer->writes || is_file) || done > MOST_AT_ONCE / 2)
            return done;
    }
}

static int64_t transfer(const uint64_t *x, bool writes, bool is_vector, bool has_offset)
{
    struct transfer wanted = {
        x[0], writes, is_vector, has_offset, x[1], x[2], has_offset ? x[3] : 0};
    struct open_file *file = files_hold(wanted.descriptor);

    return file && file->kind != FILE_PLAIN ? serve(file, &wanted) : pass_on(&wanted, file);
}

int64_t call_read(const uint64_t *x)
{
    return transfer(x, false, false, false);
}

int64_t call_write(const uint64_t *x)
{
    return transfer(x, true, false, false);
}

int64_t call_pread64(const uint64_t *x)
{
    return transfer(x, false, false, true);
}

int64_t call_pwrite64(const uint64_t *x)
{
    return transfer(x, true, false, true);
}

int64_t call_readv(const uint64_t *x)
{
    return transfer(x, false, true, false);
}

int64_t call_writev(const uint64_t *x)
{
    return transfer(x, true, true, false);
}

int64_t call_preadv(const uint64_t *x)
{
    return transfer(x, false, true, true);
}

int64_t call_pwritev(const uint64_t *x)
{
    return transfer(x, true, true, true);
}

int64_t call_lseek(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);
    int whence = x[2];
    int64_t position;

    if (!file || (file->kind != FILE_MEASURED && file->kind != FILE_PROTECTED))
        return forward(__NR_lseek, x);
    position = x[1] + (whence == SEEK_CUR   ? file->position
                       : whence == SEEK_END ? files_size(file)
                                            : 0);
    if ((unsigned)whence > SEEK_END || position < 0)
        return -EINVAL;
    return file->position = position;
}

int64_t call_ftruncate(const uint64_t *x)
{
    struct open_file *file = files_hold(x[0]);

    if (!file || file->kind != FILE_PROTECTED)
        return forward(__NR_ftruncate, x);
    if ((file->flags & O_ACCMODE) == O_RDONLY || (int64_t)x[1] < 0)
        return -EINVAL;
    return protected_truncate(file, x[0], x[1]);
}

// Linux would copy the bytes as it has them. At EINVAL, programs read and write instead.
int64_t call_sendfile(const uint64_t *x)
{
    for (unsigned i = 0; i < 2; i++) {
        const struct open_file *file = files_hold(x[i]);

        if (file && file->kind != FILE_PLAIN)
            return -EINVAL;
    }
    return checked_count(forward(__NR_sendfile, x), x[3], "write-length");
}

// SPDX-License-Identifier: Apache-2.0
#include "transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system.h"

#define SUMMARY_BYTES 12
#define PARTIAL_NAME ".boardyard-XXXXXX"

struct summary {
    uint64_t size;
    uint32_t crc;
};

static void summary_add(struct summary *summary, const void *data, size_t length)
{
    summary->size += length;
    summary->crc = crc32_update(summary->crc, data, length);
}

static bool summary_matches(const struct summary *summary, const struct frame *end)
{
    return end->length == SUMMARY_BYTES && le_load(end->payload, 8) == summary->size &&
           le_load(end->payload + 8, 4) == summary->crc;
}

// Reads up to FRAME_END even after a failure, so that the next request is understood.
static int receive_file(struct link *link, int fd, int error)
{
    struct summary summary = {0};
    struct frame frame;

    while (link_receive(link, &frame) && frame.type == FRAME_DATA) {
        summary_add(&summary, frame.payload, frame.length);
        if (!error && !system_write_all(fd, frame.payload, frame.length))
            error = errno;
    }
    if (link->broken || frame.type != FRAME_END) {
        link->broken = true;
        return EPROTO;
    }
    if (error)
        return error;
    return summary_matches(&summary, &frame) ? 0 : EBADMSG;
}

// `partial` must have room for `path` and PARTIAL_NAME.
static int create_beside(const char *path, char *partial)
{
    const char *slash = strrchr(path, '/');

    if (!system_make_parents(path))
        return -1;
    sprintf(partial, "%.*s" PARTIAL_NAME, slash ? (int)(slash - path) + 1 : 0, path);
    return mkstemp(partial);
}

void transfer_put(struct link *link, const struct frame *request)
{
    char path[PATH_MAX], partial[PATH_MAX + sizeof(PARTIAL_NAME)];
    const char *name = frame_next_string(request, &(size_t){4});

    if (!name) {
        link->broken = true;
        return;
    }

    mode_t mode = le_load(request->payload, 4) & 0777;
    int fd = create_beside(name, partial);
    int error = fd < 0 ? errno : 0;

    snprintf(path, sizeof(path), "%s", name); // the request is gone once more frames arrive
    error = receive_file(link, fd, error);
    if (fd >= 0) {
        if (!error && fchmod(fd, mode))
            error = errno;
        if (close(fd) && !error)
            error = errno;
        if (!error && rename(partial, path))
            error = errno;
        if (error)
            unlink(partial);
    }
    if (error)
        link_send_error(link, error);
    else
        link_send(link, FRAME_OK, "", 0);
}

static int send_file(struct link *link, int fd, uint64_t limit)
{
    static uint8_t piece[FRAME_PAYLOAD_MAX];
    struct summary summary = {0};
    struct stat status;
    ssize_t got = 0;

    if (fstat(fd, &status))
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if ((uint64_t)status.st_size > limit)
        return EFBIG;

    // The size is only a hint: files in /proc have none, and a log may still grow.
    while (!link->broken && (got = read(fd, piece, sizeof(piece))) > 0) {
        summary_add(&summary, piece, (size_t)got);
        if (summary.size > limit)
            return EFBIG;
        link_send(link, FRAME_DATA, piece, (size_t)got);
    }
    if (got < 0)
        return errno;

    le_store(piece, 8, summary.size);
    le_store(piece + 8, 4, summary.crc);
    link_send(link, FRAME_END, piece, SUMMARY_BYTES);
    return 0;
}

void transfer_get(struct link *link, const struct frame *request)
{
    const char *path = frame_next_string(request, &(size_t){8});

    if (!path) {
        link->broken = true;
        return;
    }

    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    int error = fd < 0 ? errno : send_file(link, fd, le_load(request->payload, 8));
    if (fd >= 0)
        close(fd);
    if (error)
        link_send_error(link, error);
}

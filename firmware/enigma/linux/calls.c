// SPDX-License-Identifier: Apache-2.0
#include "calls.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "mounts.h"

#define IS_BARE(disk) (!((disk) >> 63))

struct name {
    char text[12];
};

static struct name name_of(uint32_t file)
{
    struct name name;

    sprintf(name.text, "%u", file);
    return name;
}

static int opened(struct mount *mount, uint32_t file, int flags)
{
    flags |= (mount->is_read_only ? O_RDONLY : O_RDWR) | (IS_BARE(mount->disk) ? 0 : O_DIRECT);
    if (mount->files[file] < 0)
        mount->files[file] = openat(mount->folder, name_of(file).text, flags | O_CLOEXEC, 0600);
    return mount->files[file];
}

static void shut(struct mount *mount, uint32_t file)
{
    if (mount->files[file] >= 0)
        close(mount->files[file]);
    mount->files[file] = -1;
}

static int move(int file, bool is_write, void *bytes, size_t size, off_t offset)
{
    if (file < 0)
        return errno;

    ssize_t moved = is_write ? pwrite(file, bytes, size, offset) : pread(file, bytes, size, offset);

    return moved < 0 ? errno : (size_t)moved < size ? EIO : 0;
}

// For a read too: the disk's driver finds them in the buffer that it is to fill.
static int move_placeholders(int file, const struct enigma_call *call)
{
    static _Thread_local _Alignas(ENIGMA_BLOCK_BYTES) union {
        struct enigma_placeholder placeholder;
        uint8_t bytes[ENIGMA_BLOCK_BYTES];
    } blocks[ENIGMA_CALL_BLOCKS];

    for (uint32_t n = 0; n < call->count; n++)
        blocks[n].placeholder =
            (struct enigma_placeholder){ENIGMA_PLACEHOLDER_MAGIC, call->references[n]};
    return move(file, call->kind == ENIGMA_CALL_WRITE, blocks, call->count * sizeof(*blocks),
                call->start * sizeof(*blocks));
}

static int forget(const struct mount *mount)
{
    for (uint32_t file = 0; file < ENIGMA_MOST_FILES; file++)
        if (mount->files[file] >= 0)
            posix_fadvise(mount->files[file], 0, 0, POSIX_FADV_DONTNEED);
    return 0;
}

static int on_a_mount(struct mount *mount, const struct enigma_call *call, uint8_t *bare_bytes)
{
    switch (call->kind) {
    case ENIGMA_CALL_READ:
    case ENIGMA_CALL_WRITE:
        return move_placeholders(opened(mount, call->file, 0), call);
    case ENIGMA_CALL_BARE_READ:
    case ENIGMA_CALL_BARE_WRITE:
        return move(opened(mount, call->file, 0), call->kind == ENIGMA_CALL_BARE_WRITE, bare_bytes,
                    call->count, call->start);
    case ENIGMA_CALL_CREATE:
        shut(mount, call->file);
        return opened(mount, call->file, O_CREAT | O_TRUNC) < 0 ? errno : 0;
    case ENIGMA_CALL_REMOVE:
        shut(mount, call->file);
        return unlinkat(mount->folder, name_of(call->file).text, 0) ? errno : 0;
    case ENIGMA_CALL_SYNC:
        return opened(mount, call->file, 0) < 0 || fsync(mount->files[call->file]) ? errno : 0;
    case ENIGMA_CALL_BARE_FORGET:
        return forget(mount);
    case ENIGMA_CALL_UNMOUNT:
        return mounts_unmount(mount);
    default:
        return ENOSYS;
    }
}

int call_execute(const struct enigma_call *call, uint8_t *bare_bytes)
{
    struct mount *mount = mounts_find(call->disk);

    if (call->kind == ENIGMA_CALL_FORMAT)
        return mounts_format(call->disk, call->count);
    if (call->kind == ENIGMA_CALL_MOUNT || call->kind == ENIGMA_CALL_MOUNT_READ_ONLY)
        return mounts_mount(call->disk, call->count, call->kind == ENIGMA_CALL_MOUNT_READ_ONLY);
    if (!mount)
        return ENODEV;

    int error = on_a_mount(mount, call, bare_bytes);

    return error || call->kind > ENIGMA_CALL_SYNC ? error : mounts_settle(mount);
}

int call_peek(const struct enigma_call *call)
{
    int file = openat(mounts_find(call->disk)->folder, name_of(call->file).text, O_RDONLY);
    uint64_t block[ENIGMA_BLOCK_BYTES / sizeof(uint64_t)];
    int error = move(file, false, block, sizeof(block), call->start * sizeof(block));

    close(file);
    return !error && block[0] == ENIGMA_WHEREABOUTS_MAGIC ? EACCES : error;
}

// SPDX-License-Identifier: Apache-2.0
#include "mounts.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROOT "/mnt"
#define EXT4_IOC_CHECKPOINT _IOW('f', 43, uint32_t)
#define EXT4_CHECKPOINT_DISCARD 1

// No file data may be read, written or moved but during the service's own calls. So there is no
// inline data, and F2FS does not clean in the background.
static const struct file_system {
    const char *name;
    const char *options;
    const char *mkfs[16];
} file_systems[] = {
    {"ext4",
     "inode_readahead_blks=0,no_prefetch_block_bitmaps",
     {"mke2fs", "-qFt", "ext4", "-b4096", "-N320", "-m0", "-Jsize=4",
      "-O^resize_inode,^orphan_file",
      "-Enodiscard,assume_storage_prezeroed=0,lazy_itable_init=0,lazy_journal_init=1"}},
    {"f2fs",
     "noinline_data,background_gc=off,nodiscard,nocheckpoint_merge,noflush_merge",
     {"mkfs.f2fs", "-qf", "-t0"}},
};

static const struct file_system *chosen = file_systems;
static struct mount mounts[ENIGMA_SLOTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int control;

struct paths {
    char device[32];
    char folder[32];
};

static struct paths paths_of(const struct mount *mount)
{
    struct paths paths;

    sprintf(paths.device, "/dev/enigma%d", (int)(mount - mounts));
    sprintf(paths.folder, ROOT "/%d", (int)(mount - mounts));
    return paths;
}

void mounts_start(int opened, const char *file_system)
{
    const rlim_t files = ENIGMA_SLOTS * (ENIGMA_MOST_FILES + 2);

    control = opened;
    while (strcmp(chosen->name, file_system))
        if (++chosen == file_systems + sizeof(file_systems) / sizeof(*chosen))
            errx(2, "The file system must be ext4 or f2fs, not %s.", file_system);
    if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
        mount("enigma", ROOT, "tmpfs", 0, NULL) ||
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files, files}))
        err(1, "There can be no mounts");

    // Or F2FS might clean in Linux's periodic writeback, and no checkpoint would follow.
    FILE *period = fopen("/proc/sys/vm/dirty_writeback_centisecs", "we");

    if (!period || fputs("0", period) < 0 || fclose(period))
        err(1, "Periodic writeback cannot be turned off");
}

struct mount *mounts_find(uint64_t disk)
{
    for (struct mount *each = mounts; each < mounts + ENIGMA_SLOTS; each++)
        if (__atomic_load_n(&each->disk, __ATOMIC_ACQUIRE) == disk)
            return each;
    return NULL;
}

static struct mount *attach(uint64_t disk, uint32_t blocks)
{
    pthread_mutex_lock(&lock);

    struct mount *slot = mounts_find(0);

    errno = ENOSPC;
    if (slot &&
        ioctl(control, ENIGMA_ATTACH, &(struct enigma_attachment){disk, blocks, slot - mounts}))
        slot = NULL;
    if (slot)
        __atomic_store_n(&slot->disk, disk, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&lock);
    return slot;
}

static int detach(struct mount *mount, int error)
{
    ioctl(control, ENIGMA_DETACH, mount - mounts);
    __atomic_store_n(&mount->disk, 0, __ATOMIC_RELEASE);
    return error;
}

int mounts_format(uint64_t disk, uint32_t blocks)
{
    struct mount *slot = attach(disk, blocks);
    const char *words[sizeof(chosen->mkfs) / sizeof(*chosen->mkfs)] = {0};
    int count = 0, status;
    pid_t child;

    if (!slot)
        return errno;

    const struct paths paths = paths_of(slot);

    for (; chosen->mkfs[count]; count++)
        words[count] = chosen->mkfs[count];
    words[count] = paths.device;

    int error = posix_spawnp(&child, words[0], NULL, NULL, (char **)words, environ);

    return detach(slot, error ? error : waitpid(child, &status, 0) < 0 || status ? EIO : 0);
}

int mounts_mount(uint64_t disk, uint32_t blocks, bool is_read_only)
{
    struct mount *slot = attach(disk, blocks);

    if (!slot)
        return errno;

    const struct paths paths = paths_of(slot);

    mkdir(paths.folder, 0700);
    if (mount(paths.device, paths.folder, chosen->name, MS_NOATIME | (is_read_only ? MS_RDONLY : 0),
              chosen->options))
        return detach(slot, errno);
    slot->is_read_only = is_read_only;
    slot->folder = open(paths.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    memset(slot->files, -1, sizeof(slot->files));
    return 0;
}

// The secure world may commit after any call, and until a checkpoint F2FS would look for moved data
// where it was.
int mounts_settle(const struct mount *mount)
{
    return ioctl(control, ENIGMA_HAS_MOVED, mount - mounts) > 0 && syncfs(mount->folder) ? errno
                                                                                         : 0;
}

// Once ext4's journal is discarded, a sybil's takes no room on the card. F2FS has no such request.
int mounts_unmount(struct mount *mount)
{
    for (uint32_t file = 0; file < ENIGMA_MOST_FILES; file++)
        if (mount->files[file] >= 0)
            close(mount->files[file]);

    int error = syncfs(mount->folder) ? errno : 0;

    if (!mount->is_read_only)
        ioctl(mount->folder, EXT4_IOC_CHECKPOINT, &(uint32_t){EXT4_CHECKPOINT_DISCARD});
    close(mount->folder);
    return detach(mount, umount(paths_of(mount).folder) ? errno : error);
}

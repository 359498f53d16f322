// SPDX-License-Identifier: Apache-2.0
// The virtual disks as mounted file systems. Functions that can fail return 0 or an errno.
#pragma once

#include <enigma/control.h>
#include <stdbool.h>

struct mount {
    uint64_t disk; // 0 if the slot is free
    bool is_read_only;
    int folder;
    int files[ENIGMA_MOST_FILES]; // -1 until one is opened
};

// `file_system` is ext4 or f2fs. The mounts are this process's own, and go with it.
void mounts_start(int control, const char *file_system);

int mounts_format(uint64_t disk, uint32_t blocks);
int mounts_mount(uint64_t disk, uint32_t blocks, bool is_read_only);
int mounts_settle(const struct mount *mount); // after each call on a file
int mounts_unmount(struct mount *mount);
struct mount *mounts_find(uint64_t disk);

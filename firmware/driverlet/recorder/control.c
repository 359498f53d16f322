// SPDX-License-Identifier: GPL-2.0
// /sys/kernel/debug/driverlet/control takes one command in each write:
//
//   watch BASE SIZE           records these registers too; a SIZE of 0 forgets all
//   open DEVICE, close        the disk that requests go to
//   read SECTOR BLOCKS        one request, past the page cache
//   write SECTOR BLOCKS TAG   likewise, of the words that payload_word() gives
//   begin, end                bound one recording in /sys/kernel/debug/driverlet/notes
#include <linux/bio.h>
#include <linux/blkdev.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/file.h>
#include <linux/module.h>

#include "driverlet/payload.h"
#include "recorder.h"

u32 *payload;

static struct dentry *folder;
static struct file *disk;
static DEFINE_MUTEX(one_at_a_time);

static int request(enum req_op operation, u64 sector, u32 blocks, u32 tag)
{
    struct bio_vec whole;
    struct bio bio;
    int error;

    if (!disk || !blocks || blocks > PAYLOAD_BYTES / SECTOR_SIZE)
        return -EINVAL;
    for (u32 i = 0; operation == REQ_OP_WRITE && i < blocks * SECTOR_SIZE / sizeof(u32); i++)
        payload[i] = payload_word(tag, i);
    bio_init(&bio, file_bdev(disk), &whole, 1, operation | REQ_SYNC);
    bio.bi_iter.bi_sector = sector;
    __bio_add_page(&bio, virt_to_page(payload), blocks * SECTOR_SIZE, 0);
    error = submit_bio_wait(&bio);
    bio_uninit(&bio);
    return error;
}

// NULL only closes the one that is open.
static int open_disk(const char *path)
{
    struct file *opened = NULL;

    if (path)
        opened = bdev_file_open_by_path(path, BLK_OPEN_READ | BLK_OPEN_WRITE, &disk, NULL);
    if (IS_ERR(opened))
        return PTR_ERR(opened);
    if (disk)
        bdev_fput(disk);
    disk = opened;
    return 0;
}

static int set_recording(bool on)
{
    // A driver may still be tidying up after the request that it has completed.
    usleep_range(200, 300);
    guard(raw_spinlock_irqsave)(&recorder_lock);
    if (recording == on)
        return -EALREADY;
    regions_begin_no_lock();
    note_no_lock(on ? NOTE_BEGIN : NOTE_END, 0, 0, 0);
    recording = on;
    return 0;
}

static int obey(const char *command)
{
    char path[64];
    u64 start, size;
    u32 blocks, tag;

    if (sscanf(command, "read %llu %u", &start, &blocks) == 2)
        return request(REQ_OP_READ, start, blocks, 0);
    if (sscanf(command, "write %llu %u %u", &start, &blocks, &tag) == 3)
        return request(REQ_OP_WRITE, start, blocks, tag);
    if (sysfs_streq(command, "begin") || sysfs_streq(command, "end"))
        return set_recording(sysfs_streq(command, "begin"));
    if (sscanf(command, "open %63s", path) == 1)
        return open_disk(path);
    if (sysfs_streq(command, "close"))
        return open_disk(NULL);
    if (sscanf(command, "watch %llx %llx", &start, &size) == 2) {
        guard(raw_spinlock_irqsave)(&recorder_lock);
        return probes_watch_no_lock(start, size);
    }
    return -EINVAL;
}

static ssize_t control_write(struct file *file, const char __user *from, size_t size, loff_t *at)
{
    char command[96] = "";

    if (size >= sizeof(command))
        return -EINVAL;
    if (copy_from_user(command, from, size))
        return -EFAULT;
    guard(mutex)(&one_at_a_time);
    return obey(command) ?: size;
}

static const struct file_operations control_operations = {
    .owner = THIS_MODULE,
    .write = control_write,
};

static void free_memory(void)
{
    notes_exit();
    free_pages((unsigned long)payload, get_order(PAYLOAD_BYTES));
}

static int __init recorder_init(void)
{
    int error;

    // In one piece, so that a request has the same segments every time.
    payload = (u32 *)__get_free_pages(GFP_KERNEL | GFP_DMA, get_order(PAYLOAD_BYTES));
    error = payload ? notes_init() : -ENOMEM;
    if (!error)
        error = probes_init();
    if (error) {
        free_memory();
        return error;
    }
    folder = debugfs_create_dir("driverlet", NULL);
    debugfs_create_file("control", 0200, folder, NULL, &control_operations);
    debugfs_create_file("notes", 0600, folder, NULL, &notes_operations);
    return 0;
}

static void __exit recorder_exit(void)
{
    debugfs_remove(folder);
    probes_exit();
    open_disk(NULL);
    free_memory();
}

module_init(recorder_init);
module_exit(recorder_exit);
MODULE_DESCRIPTION("Records what drivers do, for driverlets");
MODULE_LICENSE("GPL");

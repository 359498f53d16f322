// SPDX-License-Identifier: GPL-2.0
// The log. Reading it gives the notes as they lie in memory; opening it to write empties it.
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/timekeeping.h>
#include <linux/vmalloc.h>

#include "recorder.h"

#define NOTES_MAX (1 << 19)

DEFINE_RAW_SPINLOCK(recorder_lock);
bool recording;

static struct note *notes;
static size_t count;

struct note *note_no_lock(enum note_kind kind, u64 address, u64 value, u32 size)
{
    struct note *note = &notes[min_t(size_t, count++, NOTES_MAX)];

    *note = (struct note){ktime_get_raw_fast_ns(), address, value, size, kind};
    return note;
}

static int notes_open(struct inode *inode, struct file *file)
{
    guard(raw_spinlock_irqsave)(&recorder_lock);

    if (recording)
        return -EBUSY;
    if (file->f_mode & FMODE_WRITE)
        count = 0;
    return count > NOTES_MAX ? -EOVERFLOW : 0;
}

static ssize_t notes_read(struct file *file, char __user *to, size_t size, loff_t *offset)
{
    size_t held = min_t(size_t, READ_ONCE(count), NOTES_MAX);

    return simple_read_from_buffer(to, size, offset, notes, held * sizeof(*notes));
}

const struct file_operations notes_operations = {
    .owner = THIS_MODULE,
    .open = notes_open,
    .read = notes_read,
};

int notes_init(void)
{
    notes = vmalloc_array(NOTES_MAX + 1, sizeof(*notes));
    return notes ? 0 : -ENOMEM;
}

void notes_exit(void)
{
    vfree(notes);
}

// SPDX-License-Identifier: GPL-2.0
// The entries that have not been read yet.
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

#include "recorder.h"

static unsigned int log_mib = 512;
module_param(log_mib, uint, 0644);
MODULE_PARM_DESC(log_mib, "The most that the unread log may hold");

struct entry {
    struct list_head link;
    struct log_header header;
    void *payload;
};

static DEFINE_SPINLOCK(lock);
static LIST_HEAD(entries);
static size_t unread_bytes;
static int spoiled;

static size_t bytes_of(const struct entry *entry)
{
    return sizeof(entry->header) + entry->header.size;
}

static void free_entry(struct entry *entry)
{
    kfree(entry->payload);
    kfree(entry);
}

void log_spoil(int error)
{
    cmpxchg(&spoiled, 0, error);
}

static void append(struct log_header header, void *payload, gfp_t flags)
{
    struct entry *entry = kmalloc(sizeof(*entry), flags);
    bool is_full = READ_ONCE(unread_bytes) >= (size_t)log_mib * SZ_1M;

    if (!entry || (header.size && !payload) || is_full) {
        log_spoil(is_full ? -ENOSPC : -ENOMEM);
        kfree(payload);
        kfree(entry);
        return;
    }
    header.task = in_task() ? task_pid_nr(current) : 0;
    *entry = (struct entry){.header = header, .payload = payload};

    guard(spinlock_irqsave)(&lock);
    entry->header.time_ns = ktime_get_raw_ns();
    list_add_tail(&entry->link, &entries);
    unread_bytes += bytes_of(entry);
}

void log_note(const struct v3d_site *site, u16 kind, u16 block, u32 first, u32 second)
{
    struct log_header header = {.kind = kind, .block = block, .first = first, .second = second};
    char *names = NULL;

    if (site) {
        names = kasprintf(GFP_ATOMIC, "%s%c%s", site->file, 0, site->function);
        header.size = strlen(site->file) + 1 + strlen(site->function);
        header.line = site->line;
    }
    append(header, names, GFP_ATOMIC);
}

void log_page(u16 kind, u32 gpu_address, const void *page)
{
    struct log_header header = {.kind = kind, .first = gpu_address, .size = SZ_4K};

    append(header, kmemdup(page, SZ_4K, GFP_KERNEL), GFP_KERNEL);
}

// NULL if there is none, and an error if it is larger than `room`.
static struct entry *take(size_t room)
{
    guard(spinlock_irqsave)(&lock);
    struct entry *entry = list_first_entry_or_null(&entries, struct entry, link);

    if (!entry)
        return NULL;
    if (bytes_of(entry) > room)
        return ERR_PTR(-EINVAL);
    list_del(&entry->link);
    unread_bytes -= bytes_of(entry);
    return entry;
}

ssize_t log_read(char __user *buffer, size_t room)
{
    size_t filled = 0;

    while (!READ_ONCE(spoiled)) {
        struct entry *entry = take(room - filled);
        char __user *to = buffer + filled;

        if (IS_ERR_OR_NULL(entry))
            return filled ? (ssize_t)filled : PTR_ERR_OR_ZERO(entry);
        if (copy_to_user(to, &entry->header, sizeof(entry->header)) ||
            copy_to_user(to + sizeof(entry->header), entry->payload, entry->header.size))
            log_spoil(-EFAULT);
        filled += bytes_of(entry);
        free_entry(entry);
    }
    return spoiled;
}

void log_clear(void)
{
    for (struct entry *entry; (entry = take(SIZE_MAX));)
        free_entry(entry);
    spoiled = 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/* A box, in parts. Each part belongs to the file that it is named for. */
#ifndef PSBOX_BOX_H
#define PSBOX_BOX_H

#include <linux/mutex.h>
#include <linux/skbuff.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "account.h"
#include "governor.h"
#include "ledger.h"
#include "psbox_abi.h"

/* The numbers of the PSBOX_HW_ bits. */
enum hardware { HARDWARE_CPU, HARDWARE_NET, HARDWARE_GPU, HARDWARE_KINDS };

struct box_members {
    struct list_head list;
    struct mutex changing; /* taken to walk the list and sleep, and to remove from it */
    bool gated;
    bool gate_open;
    s64 woke_ns; /* when the first task came to the closed gate, or 0 */
};

struct box_cpu {
    struct ledger_entry entry;
    struct governor governor;
    s64 asleep_since_ns; /* 0 if its last balloon was cut short */
};

struct box_net {
    struct ledger_entry entry;
    struct sk_buff_head queue;
    u32 tail_us; /* what its radio has left of the tail */
};

struct box_gpu {
    struct ledger_entry entry;
};

struct box_metering {
    spinlock_t lock;
    struct account accounts[HARDWARE_KINDS];
    s64 period_ns;
    s64 settled_ns;
    s64 progress_ns; /* when the meter last delivered */
    int failure;
    u64 samples_made, samples_taken;
    s64 samples_from_ns;
    struct psbox_sample samples[PSBOX_KEPT_SAMPLES];
    struct delayed_work work;
    wait_queue_head_t readers;
};

struct psbox {
    u32 id;
    unsigned long hardware;
    bool insulated;
    /* Hardware that owes the box one empty balloon, in which its idle power is metered. */
    unsigned long calibrating;
    struct box_members members;
    struct box_cpu cpu;
    struct box_net net;
    struct box_gpu gpu;
    struct box_metering metering;
};

/* Sleeps until the idle power is known. Returns an ERR_PTR on failure. */
struct psbox *box_create(const struct psbox_settings *settings);
void box_destroy(struct psbox *box);

static inline bool box_has(const struct psbox *box, enum hardware hardware)
{
    return test_bit(hardware, &box->hardware);
}

static inline s64 now_ns(void)
{
    return ktime_get_raw_ns();
}

#endif

// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * Who may have a balloon next, on one piece of hardware.
 *
 * A balloon takes all of the hardware, used or not, so it is a loan from everyone else. The box is
 * billed for the whole of that time, and repays out of its fair share while it waits. The others so
 * keep the share that they had, and the sharing that was lost is the box's loss alone.
 */
#ifndef PSBOX_LEDGER_H
#define PSBOX_LEDGER_H

#include "portable.h"

/* Of one task at nice 0, or of one flow. */
#define LEDGER_UNIT_WEIGHT 1024u

struct ledger_entry {
    struct ledger_entry *next;
    int64_t credit_ns; /* negative while a loan is unpaid */
    uint32_t weight;
    bool wants;
};

/* Call ledger_advance before changing any field here or in an entry. */
struct ledger {
    struct ledger_entry *entries;
    struct ledger_entry *borrower; /* who is being billed, or NULL */
    uint32_t others_weight;        /* of all that compete from outside any box */
    int64_t slice_ns;              /* the most that can be saved up */
    int64_t updated_ns;
    struct ledger_entry estate; /* debts of boxes that have gone, so that a new box is no escape */
};

void ledger_init(struct ledger *ledger, int64_t slice_ns, int64_t now_ns);
void ledger_add(struct ledger *ledger, struct ledger_entry *entry);
void ledger_remove(struct ledger *ledger, struct ledger_entry *entry);

/* Bills and repays for the time since the last call. */
void ledger_advance(struct ledger *ledger, int64_t now_ns);

/* The entry whose turn it is, or NULL. Its debt is forgiven if nobody is there to be repaid. */
struct ledger_entry *ledger_pick(struct ledger *ledger);

/* How long until an entry that wants a balloon has repaid, or NEVER_NS. */
int64_t ledger_wait_ns(const struct ledger *ledger);

#endif

// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * Temporal balloons for any device that takes requests and finishes them later: a network
 * interface, or an accelerator's command queue. A box's requests are never in flight with anyone
 * else's, and the box is billed from the moment that the others are held back.
 *
 * The driver keeps the queues. Before each dispatch, when the device has drained, and at `wake_ns`,
 * it calls turnstile_step, whose answer says which queue may go.
 */
#ifndef PSBOX_TURNSTILE_H
#define PSBOX_TURNSTILE_H

#include "ledger.h"

enum turnstile_phase {
    TURNSTILE_SHARED,       /* the others may dispatch */
    TURNSTILE_DRAIN_OTHERS, /* nobody may */
    TURNSTILE_SERVE_BOX,    /* the ledger's borrower may */
    TURNSTILE_DRAIN_BOX,    /* nobody may */
};

struct turnstile_ops {
    /* Whether the box has requests waiting, or a power state that has yet to run its course. */
    bool (*wants)(struct ledger_entry *box);
    /* They swap the power state, and start or stop metering. Nothing is in flight then. */
    void (*begin)(struct ledger_entry *box);
    void (*end)(struct ledger_entry *box);
};

struct turnstile {
    struct ledger ledger;
    const struct turnstile_ops *ops;
    enum turnstile_phase phase;
    int64_t slice_end_ns;
    int64_t wake_ns; /* when the phase may change by time alone, or NEVER_NS */
};

struct turnstile_load {
    bool in_flight;
    uint32_t others_weight;
};

void turnstile_init(struct turnstile *turnstile, const struct turnstile_ops *ops, int64_t slice_ns,
                    int64_t now_ns);
enum turnstile_phase turnstile_step(struct turnstile *turnstile, struct turnstile_load load,
                                    int64_t now_ns);

/* Ends any balloon without draining, as when the device is reset or the box goes. */
void turnstile_abort(struct turnstile *turnstile, int64_t now_ns);

#endif

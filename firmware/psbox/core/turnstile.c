// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
#include "turnstile.h"

void turnstile_init(struct turnstile *turnstile, const struct turnstile_ops *ops, int64_t slice_ns,
                    int64_t now_ns)
{
    *turnstile = (struct turnstile){.ops = ops, .wake_ns = NEVER_NS};
    ledger_init(&turnstile->ledger, slice_ns, now_ns);
}

static void ask_boxes(struct turnstile *turnstile)
{
    for (struct ledger_entry *box = turnstile->ledger.entries; box; box = box->next)
        box->wants = box != &turnstile->ledger.estate && turnstile->ops->wants(box);
}

static void finish_balloon(struct turnstile *turnstile)
{
    if (turnstile->phase == TURNSTILE_SERVE_BOX || turnstile->phase == TURNSTILE_DRAIN_BOX)
        turnstile->ops->end(turnstile->ledger.borrower);
    turnstile->ledger.borrower = NULL;
    turnstile->phase = TURNSTILE_SHARED;
}

enum turnstile_phase turnstile_step(struct turnstile *turnstile, struct turnstile_load load,
                                    int64_t now_ns)
{
    struct ledger *ledger = &turnstile->ledger;

    ledger_advance(ledger, now_ns);
    ledger->others_weight = load.others_weight;
    ask_boxes(turnstile);

    if (turnstile->phase == TURNSTILE_SERVE_BOX &&
        (now_ns >= turnstile->slice_end_ns || !(ledger->borrower->wants || load.in_flight)))
        turnstile->phase = TURNSTILE_DRAIN_BOX;
    if (turnstile->phase == TURNSTILE_DRAIN_BOX && !load.in_flight) {
        finish_balloon(turnstile);
        ask_boxes(turnstile);
    }
    if (turnstile->phase == TURNSTILE_SHARED && (ledger->borrower = ledger_pick(ledger)))
        turnstile->phase = TURNSTILE_DRAIN_OTHERS;
    if (turnstile->phase == TURNSTILE_DRAIN_OTHERS && !load.in_flight) {
        turnstile->ops->begin(ledger->borrower);
        turnstile->slice_end_ns = now_ns + ledger->slice_ns;
        turnstile->phase = TURNSTILE_SERVE_BOX;
    }

    turnstile->wake_ns =
        turnstile->phase == TURNSTILE_SERVE_BOX ? turnstile->slice_end_ns : NEVER_NS;
    if (turnstile->phase == TURNSTILE_SHARED && ledger_wait_ns(ledger) != NEVER_NS)
        turnstile->wake_ns = now_ns + ledger_wait_ns(ledger);
    return turnstile->phase;
}

void turnstile_abort(struct turnstile *turnstile, int64_t now_ns)
{
    ledger_advance(&turnstile->ledger, now_ns);
    finish_balloon(turnstile);
}

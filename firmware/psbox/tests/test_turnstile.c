// SPDX-License-Identifier: Apache-2.0
/* The turnstile in front of an accelerator that runs several commands at once, of random lengths.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "turnstile.h"

#define TICK_NS 100000LL
#define SLICE_NS (300 * TICK_NS)
#define TICKS 200000
#define BOXES 2
#define OTHERS BOXES
#define NOBODY (-1)
#define MOST_UNITS 4

static struct rig {
    struct ledger_entry boxes[BOXES];
    int waiting[BOXES + 1];
    int ticks_left[MOST_UNITS], owners[MOST_UNITS];
    int metered; /* whose balloon is open */
    long served[BOXES + 1], others_turn;
} rig;

static bool in_flight(void)
{
    return memcmp(rig.ticks_left, (int[MOST_UNITS]){0}, sizeof(rig.ticks_left)) != 0;
}

static bool wants(struct ledger_entry *box)
{
    return rig.waiting[box - rig.boxes] > 0;
}

static void begin(struct ledger_entry *box)
{
    assert(!in_flight() && rig.metered == OTHERS);
    rig.metered = (int)(box - rig.boxes);
}

static void end(struct ledger_entry *box)
{
    assert(rig.metered == box - rig.boxes);
    rig.metered = OTHERS;
}

static const struct turnstile_ops ops = {wants, begin, end};

static void start(struct turnstile *turnstile)
{
    rig = (struct rig){.metered = OTHERS};
    turnstile_init(turnstile, &ops, SLICE_NS, 0);
    for (int box = 0; box < BOXES; box++)
        ledger_add(&turnstile->ledger, &rig.boxes[box]);
}

static void tick(struct turnstile *turnstile, int units, int64_t now_ns)
{
    struct turnstile_load load = {in_flight(), rig.waiting[OTHERS] ? LEDGER_UNIT_WEIGHT : 0};
    enum turnstile_phase phase = turnstile_step(turnstile, load, now_ns);
    int allowed = phase == TURNSTILE_SHARED ? OTHERS : NOBODY;

    if (phase == TURNSTILE_SERVE_BOX)
        allowed = (int)(turnstile->ledger.borrower - rig.boxes);
    rig.others_turn += allowed == OTHERS;
    for (int unit = 0; unit < units; unit++) {
        if (!rig.ticks_left[unit] && allowed != NOBODY && rig.waiting[allowed]) {
            rig.waiting[allowed]--;
            rig.served[allowed]++;
            rig.owners[unit] = allowed;
            rig.ticks_left[unit] = 1 + rand() % 60;
        }
        if (rig.ticks_left[unit]) {
            assert(rig.owners[unit] == rig.metered);
            rig.ticks_left[unit]--;
        }
    }
}

static void commands_of_two_owners_never_overlap_and_all_get_done(void)
{
    for (int units = 1; units <= MOST_UNITS; units++) {
        struct turnstile turnstile;
        long offered[BOXES + 1] = {0};

        start(&turnstile);
        for (int64_t now = 0; now < TICKS; now++) {
            int who = rand() % 2000, count = 1 + rand() % 16;

            if (who <= OTHERS && now < TICKS * 9 / 10) {
                rig.waiting[who] += count;
                offered[who] += count;
            }
            tick(&turnstile, units, now * TICK_NS);
        }
        assert(offered[0] > 100 && !memcmp(offered, rig.served, sizeof(offered)));
        assert(turnstile.phase == TURNSTILE_SHARED && turnstile.wake_ns == NEVER_NS);
    }
}

static void draining_is_billed_to_the_boxes(void)
{
    struct turnstile turnstile;

    start(&turnstile);
    rig.waiting[0] = rig.waiting[1] = rig.waiting[OTHERS] = 1000000;
    for (int64_t now = 0; now < TICKS; now++)
        tick(&turnstile, MOST_UNITS, now * TICK_NS);
    assert(labs(rig.others_turn - TICKS / 3) < TICKS / 200);
    assert(rig.served[OTHERS] > rig.served[0] && rig.served[0] > rig.served[OTHERS] / 2);
}

static void an_abort_ends_the_balloon(void)
{
    struct turnstile turnstile;

    start(&turnstile);
    rig.waiting[1] = 5;
    tick(&turnstile, 1, 0);
    assert(rig.metered == 1);
    turnstile_abort(&turnstile, TICK_NS);
    assert(rig.metered == OTHERS && turnstile.phase == TURNSTILE_SHARED);
}

int main(void)
{
    srand(1);
    commands_of_two_owners_never_overlap_and_all_get_done();
    draining_is_billed_to_the_boxes();
    an_abort_ends_the_balloon();
}

// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdlib.h>

#include "ledger.h"

#define MS 1000000LL
#define SLICE_NS (20 * MS)
#define MOST_BOXES 4

/* Boxes that always want more, each balloon as long as it likes. Gives each one's time. */
static int64_t compete(struct ledger *ledger, struct ledger_entry *boxes, int64_t *held_ns)
{
    int64_t now_ns = ledger->updated_ns, start_ns = now_ns;

    while (now_ns < start_ns + 60000 * MS) {
        ledger->borrower = ledger_pick(ledger);
        int64_t step_ns = ledger->borrower ? 1 + rand() % SLICE_NS : ledger_wait_ns(ledger);

        if (ledger->borrower)
            held_ns[ledger->borrower - boxes] += step_ns;
        ledger_advance(ledger, now_ns += step_ns);
        ledger->borrower = NULL;
    }
    return now_ns - start_ns;
}

static void the_others_keep_their_share_whatever_the_boxes_do(void)
{
    for (int round = 0; round < 200; round++) {
        struct ledger_entry boxes[MOST_BOXES];
        int64_t held_ns[MOST_BOXES] = {0}, all_held_ns = 0;
        int count = 1 + rand() % MOST_BOXES;
        struct ledger ledger;

        ledger_init(&ledger, SLICE_NS, 5 * MS);
        double total = ledger.others_weight = LEDGER_UNIT_WEIGHT * (1 + rand() % 6);
        for (int i = 0; i < count; i++) {
            ledger_add(&ledger, &boxes[i]);
            boxes[i].wants = true;
            total += boxes[i].weight = 100 + rand() % 3000;
        }
        double passed_ns = (double)compete(&ledger, boxes, held_ns);
        for (int i = 0; i < count; i++) {
            double got = (double)held_ns[i] / passed_ns / (boxes[i].weight / total);

            assert(got > 0.95 && got < 1.03);
            all_held_ns += held_ns[i];
        }
        assert(1 - (double)all_held_ns / passed_ns > 0.995 * ledger.others_weight / total);
    }
}

static void borrow_a_slice_beside_two_tasks(struct ledger *ledger, struct ledger_entry *box)
{
    ledger_init(ledger, SLICE_NS, 0);
    ledger_add(ledger, box);
    ledger->others_weight = 2 * LEDGER_UNIT_WEIGHT;
    box->wants = true;
    ledger->borrower = ledger_pick(ledger);
    assert(ledger->borrower == box);
    ledger_advance(ledger, SLICE_NS);
    ledger->borrower = NULL;
}

static void a_loan_is_repaid_by_waiting(void)
{
    struct ledger ledger;
    struct ledger_entry box;

    borrow_a_slice_beside_two_tasks(&ledger, &box);
    assert(llabs(ledger_wait_ns(&ledger) - 2 * SLICE_NS) < 10);
    ledger_advance(&ledger, 3 * SLICE_NS - MS);
    assert(!ledger_pick(&ledger));
    ledger_advance(&ledger, 3 * SLICE_NS + MS);
    assert(ledger_pick(&ledger) == &box);
}

static void a_loan_from_nobody_is_forgiven(void)
{
    struct ledger ledger;
    struct ledger_entry box;

    borrow_a_slice_beside_two_tasks(&ledger, &box);
    ledger.others_weight = 0;
    assert(ledger_pick(&ledger) == &box && box.credit_ns == 0);
}

static void a_new_box_inherits_the_debt_of_one_that_has_gone(void)
{
    struct ledger ledger;
    struct ledger_entry box, next;

    borrow_a_slice_beside_two_tasks(&ledger, &box);
    ledger_remove(&ledger, &box);
    ledger_add(&ledger, &next);
    next.wants = true;
    assert(!ledger_pick(&ledger) && next.credit_ns == box.credit_ns);
}

static void a_sleeping_box_saves_nothing_up(void)
{
    struct ledger ledger;
    struct ledger_entry box;

    borrow_a_slice_beside_two_tasks(&ledger, &box);
    box.wants = false;
    ledger_advance(&ledger, NEVER_NS / 2);
    assert(box.credit_ns == 0 && ledger_wait_ns(&ledger) == NEVER_NS);
}

int main(void)
{
    srand(1);
    the_others_keep_their_share_whatever_the_boxes_do();
    a_loan_is_repaid_by_waiting();
    a_loan_from_nobody_is_forgiven();
    a_new_box_inherits_the_debt_of_one_that_has_gone();
    a_sleeping_box_saves_nothing_up();
}

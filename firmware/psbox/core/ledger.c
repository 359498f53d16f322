// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
#include "ledger.h"

/* No debt lasts this long, and it keeps time times weight within 63 bits. */
#define LONGEST_STEP_NS 1000000000LL

#define for_each_entry(entry, ledger)                                                              \
    for (struct ledger_entry *entry = (ledger)->entries; entry; entry = entry->next)

static bool competes(const struct ledger *ledger, const struct ledger_entry *entry)
{
    return entry->wants || entry == ledger->borrower;
}

static int64_t share_divisor(const struct ledger *ledger, const struct ledger_entry *own)
{
    int64_t weight = (int64_t)ledger->others_weight + own->weight;

    for_each_entry(entry, ledger)
        if (entry != own && competes(ledger, entry))
            weight += entry->weight;
    return weight;
}

void ledger_init(struct ledger *ledger, int64_t slice_ns, int64_t now_ns)
{
    *ledger = (struct ledger){
        .entries = &ledger->estate,
        .slice_ns = slice_ns,
        .updated_ns = now_ns,
        .estate = {.weight = LEDGER_UNIT_WEIGHT},
    };
}

void ledger_add(struct ledger *ledger, struct ledger_entry *entry)
{
    *entry = (struct ledger_entry){
        .next = ledger->entries,
        .credit_ns = ledger->estate.credit_ns,
        .weight = LEDGER_UNIT_WEIGHT,
    };
    ledger->estate.credit_ns = 0;
    ledger->entries = entry;
}

void ledger_remove(struct ledger *ledger, struct ledger_entry *entry)
{
    struct ledger_entry **link = &ledger->entries;

    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    ledger->estate.credit_ns += least(entry->credit_ns, 0);
    if (ledger->borrower == entry)
        ledger->borrower = NULL;
}

void ledger_advance(struct ledger *ledger, int64_t now_ns)
{
    int64_t passed_ns = least(now_ns - ledger->updated_ns, LONGEST_STEP_NS);

    ledger->updated_ns = now_ns;
    for_each_entry(entry, ledger) {
        entry->credit_ns += passed_ns * entry->weight / share_divisor(ledger, entry);
        if (entry == ledger->borrower)
            entry->credit_ns -= passed_ns;
        entry->credit_ns = least(entry->credit_ns, competes(ledger, entry) ? ledger->slice_ns : 0);
    }
}

struct ledger_entry *ledger_pick(struct ledger *ledger)
{
    struct ledger_entry *best = NULL;

    for_each_entry(entry, ledger)
        if (entry->wants && (!best || entry->credit_ns > best->credit_ns))
            best = entry;
    if (best && ledger->others_weight == 0)
        best->credit_ns = most(best->credit_ns, 0);
    return best && best->credit_ns >= 0 ? best : NULL;
}

int64_t ledger_wait_ns(const struct ledger *ledger)
{
    int64_t wait_ns = NEVER_NS;

    for_each_entry(entry, ledger) {
        int64_t debt_ns = least(most(-entry->credit_ns, 0), LONGEST_STEP_NS);

        if (entry->wants)
            wait_ns = least(wait_ns, debt_ns * share_divisor(ledger, entry) / entry->weight + 1);
    }
    return wait_ns;
}

// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdlib.h>

#include "account.h"

#define STEPS 5000
#define IDLE_UW 2000000

static uint64_t drawn_nj[STEPS];
static struct account account;

static int meter(void *failure, int64_t from_ns, int64_t to_ns, uint64_t *energy_nj)
{
    assert(0 <= from_ns && from_ns < to_ns && to_ns <= STEPS);
    for (*energy_nj = 0; from_ns < to_ns; from_ns++)
        *energy_nj += drawn_nj[from_ns];
    return failure ? *(int *)failure : 0;
}

static void a_box_sees_the_meter_in_its_balloons_and_idle_power_between(void)
{
    bool held[STEPS], open = false;
    uint64_t in_balloons_nj = 0;
    int64_t settled_ns = 0;

    account = (struct account){.meter = meter, .idle_uw = IDLE_UW, .opened = -9u, .settled = -9u};
    for (int64_t now_ns = 0; now_ns < STEPS; now_ns++) {
        while (rand() % 12 == 0)
            (open = !open) ? account_open(&account, now_ns) : (void)account_close(&account, now_ns);
        drawn_nj[now_ns] = 3 + (uint64_t)rand() % 50;
        held[now_ns] = open;
        if (rand() % 30 == 0 && settled_ns < now_ns) {
            int64_t to_ns = settled_ns + 1 + rand() % (now_ns - settled_ns);
            struct account_view seen;
            uint64_t expected_nj = 0;

            assert(account_settle(&account, settled_ns, to_ns, &seen) == 0);
            for (; settled_ns < to_ns; settled_ns++) {
                expected_nj += held[settled_ns] ? drawn_nj[settled_ns] : IDLE_UW / 1000000;
                in_balloons_nj += held[settled_ns] ? drawn_nj[settled_ns] : 0;
            }
            assert(seen.energy_nj == expected_nj && account.energy_nj == in_balloons_nj);
        }
    }
    assert(in_balloons_nj > 0);
}

static void the_empty_balloon_gives_the_idle_power(void)
{
    struct account_view seen;

    account = (struct account){.meter = meter};
    drawn_nj[10] = 2, drawn_nj[11] = 3;
    account_open(&account, 10);
    assert(account_close(&account, 12) == 10);
    assert(account_settle(&account, 0, 20, &seen) == 0 && seen.held_ns == 2);
    account_take_as_idle(&account);
    assert(account.idle_uw == 2500000 && account.energy_nj == 0 && account.held_ns == 0);
}

static void lost_readings_and_lost_balloons_are_errors(void)
{
    struct account_view seen;
    int failure = -ENODATA;

    account = (struct account){.meter = meter, .rail = &failure};
    account_open(&account, 0);
    assert(account_settle(&account, 0, 1, &seen) == -ENODATA);
    for (int64_t now_ns = 1; now_ns <= ACCOUNT_BALLOONS; now_ns++) {
        account_close(&account, now_ns);
        account_open(&account, now_ns);
    }
    assert(account_settle(&account, 0, 1, &seen) == -EOVERFLOW);
}

int main(void)
{
    srand(1);
    for (int round = 0; round < 50; round++)
        a_box_sees_the_meter_in_its_balloons_and_idle_power_between();
    the_empty_balloon_gives_the_idle_power();
    lost_readings_and_lost_balloons_are_errors();
}

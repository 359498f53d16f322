// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
#include "account.h"

#define NJ_PER_NS_IN_UW 1000000

static struct account_balloon *balloon(struct account *account, uint32_t number)
{
    return &account->balloons[number % ACCOUNT_BALLOONS];
}

void account_open(struct account *account, int64_t now_ns)
{
    if (account->opened - account->settled == ACCOUNT_BALLOONS) {
        account->overflowed = true;
        account->settled++;
    }
    *balloon(account, account->opened++) = (struct account_balloon){now_ns, NEVER_NS};
}

int64_t account_close(struct account *account, int64_t now_ns)
{
    struct account_balloon *last = balloon(account, account->opened - 1);

    last->end_ns = now_ns;
    return last->start_ns;
}

int account_settle(struct account *account, int64_t from_ns, int64_t to_ns,
                   struct account_view *seen)
{
    *seen = (struct account_view){0};
    if (account->overflowed)
        return -EOVERFLOW;

    for (; account->settled != account->opened; account->settled++) {
        const struct account_balloon *next = balloon(account, account->settled);
        int64_t start_ns = most(next->start_ns, from_ns), end_ns = least(next->end_ns, to_ns);

        if (start_ns < end_ns) {
            uint64_t energy_nj;
            int error = account->meter(account->rail, start_ns, end_ns, &energy_nj);

            if (error)
                return error;
            seen->energy_nj += energy_nj;
            seen->held_ns += end_ns - start_ns;
        }
        if (next->end_ns > to_ns)
            break;
    }
    account->energy_nj += seen->energy_nj;
    account->held_ns += seen->held_ns;
    seen->energy_nj +=
        (uint64_t)(to_ns - from_ns - seen->held_ns) * account->idle_uw / NJ_PER_NS_IN_UW;
    return 0;
}

void account_take_as_idle(struct account *account)
{
    if (account->held_ns > 0)
        account->idle_uw =
            (uint32_t)(account->energy_nj * NJ_PER_NS_IN_UW / (uint64_t)account->held_ns);
    account->energy_nj = 0;
    account->held_ns = 0;
}

// SPDX-License-Identifier: Apache-2.0
#include <assert.h>

#include "governor.h"

#define MS 1000000

int main(void)
{
    struct governor governor = {0};

    assert(governor_target_khz(&governor, 500, 1500) == 500);
    governor_note_busy(&governor, 7 * MS);
    assert(governor_target_khz(&governor, 500, 1500) == 500);
    assert(governor_due_in_ns(&governor) == 1 * MS);
    governor_note_busy(&governor, 1 * MS);
    assert(governor_target_khz(&governor, 500, 1500) == 1500);
    governor_note_busy(&governor, 3 * MS);
    governor_note_idle(&governor, 7 * MS);
    assert(governor_target_khz(&governor, 500, 1500) == 800);
    /* The first long sleep leaves the load as it was, and the second does not. */
    governor_note_idle(&governor, 1000LL * MS);
    assert(governor_target_khz(&governor, 500, 1500) == 800);
    governor_note_idle(&governor, 1000LL * MS);
    assert(governor_target_khz(&governor, 500, 1500) == 500);
}

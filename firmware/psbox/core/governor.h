// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * A box's own copy of the ondemand governor's rule. It runs on the box's time, in which waiting for
 * a balloon does not count, so the box gets the frequency that it would get with the board to
 * itself. All zeroes is the state of an idle board.
 */
#ifndef PSBOX_GOVERNOR_H
#define PSBOX_GOVERNOR_H

#include "portable.h"

struct governor {
    int64_t busy_ns, idle_ns; /* since the last decision */
    uint32_t load_pct;
    bool repeated; /* the load is that of the decision before */
};

void governor_note_busy(struct governor *governor, int64_t duration_ns);
void governor_note_idle(struct governor *governor, int64_t duration_ns);
/* The time, on the box's clock, until the next decision. */
int64_t governor_due_in_ns(const struct governor *governor);
uint32_t governor_target_khz(const struct governor *governor, uint32_t min_khz, uint32_t max_khz);

#endif

// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
#include "governor.h"

/* ondemand's own defaults, in a kernel that ticks at 250 Hz and stops its tick when idle. */
#define SAMPLING_NS 8000000
#define UP_THRESHOLD_PCT 95

static void decide_if_due(struct governor *governor)
{
    int64_t passed_ns = governor->busy_ns + governor->idle_ns;

    if (passed_ns < SAMPLING_NS)
        return;
    /* After a long sleep, ondemand gives the load from before it one more turn. */
    if (governor->idle_ns > 2 * SAMPLING_NS && governor->load_pct && !governor->repeated)
        *governor = (struct governor){.load_pct = governor->load_pct, .repeated = true};
    else
        *governor = (struct governor){.load_pct = (uint32_t)(100 * governor->busy_ns / passed_ns)};
}

int64_t governor_due_in_ns(const struct governor *governor)
{
    return SAMPLING_NS - governor->busy_ns - governor->idle_ns;
}

void governor_note_busy(struct governor *governor, int64_t duration_ns)
{
    governor->busy_ns += duration_ns;
    decide_if_due(governor);
}

void governor_note_idle(struct governor *governor, int64_t duration_ns)
{
    governor->idle_ns += duration_ns;
    decide_if_due(governor);
}

uint32_t governor_target_khz(const struct governor *governor, uint32_t min_khz, uint32_t max_khz)
{
    if (governor->load_pct > UP_THRESHOLD_PCT)
        return max_khz;
    return min_khz + governor->load_pct * (max_khz - min_khz) / 100;
}

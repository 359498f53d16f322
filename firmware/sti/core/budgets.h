// SPDX-License-Identifier: Apache-2.0
/*
 * Accumulated IO budgets (AIBs).
 *
 * A layer's budget is the time by which it must start for the deadline to hold, less the time at
 * which its shards, and so all below it, have been read. If no budget is negative, computing can
 * start at the deadline less all compute time and never stall. Preloaded shards cost nothing.
 */
#ifndef STI_BUDGETS_H
#define STI_BUDGETS_H

#include "common.h"

/* Reading runs ahead of computing, but only this many streamed layers are in memory at once. */
#define LAYERS_IN_FLIGHT 2

struct workload {
    uint32_t layers;
    int64_t lead_ns; /* before the first shard can be read */
    int64_t io_ns[STI_MAX_LAYERS], compute_ns[STI_MAX_LAYERS];
    bool serial;
};

/* Fills in the budgets, and returns when the last layer ends if nothing waits without need. */
int64_t budgets_account(const struct workload *work, int64_t deadline_ns, int64_t *budgets_ns);

#endif

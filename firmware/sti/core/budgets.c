// SPDX-License-Identifier: Apache-2.0
#include "budgets.h"

int64_t budgets_account(const struct workload *work, int64_t deadline_ns, int64_t *budgets_ns)
{
    int64_t latest_start_ns = deadline_ns, read_ns = work->lead_ns, computed_ns = 0;
    for (uint32_t layer = 0; layer < work->layers; layer++) {
        latest_start_ns -= work->compute_ns[layer];
        read_ns += work->serial ? work->io_ns[layer] : 0;
    }
    int64_t freed_ns[LAYERS_IN_FLIGHT] = {0};
    for (uint32_t layer = 0, streamed = 0; layer < work->layers; layer++) {
        bool streams = !work->serial && work->io_ns[layer] > 0;
        if (streams)
            read_ns = MAX(read_ns, freed_ns[streamed % LAYERS_IN_FLIGHT]) + work->io_ns[layer];
        computed_ns = MAX(computed_ns, read_ns) + work->compute_ns[layer];
        if (streams)
            freed_ns[streamed++ % LAYERS_IN_FLIGHT] = computed_ns;
        budgets_ns[layer] = latest_start_ns - read_ns;
        latest_start_ns += work->compute_ns[layer];
    }
    return computed_ns;
}

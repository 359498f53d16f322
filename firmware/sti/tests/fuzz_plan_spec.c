// SPDX-License-Identifier: Apache-2.0
#include "tools/arguments.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *spec = strndup((const char *)data, size);
    struct sti_plan plan;
    if (parse_plan(spec, &plan)) {
        assert(plan.depth - 1 < STI_MAX_LAYERS && plan.width - 1 < STI_MAX_SHARDS);
        for (uint32_t n = 0; n < plan.depth * plan.width; n++)
            assert(plan.bits[n / plan.width][n % plan.width] - 1u < STI_FULL_BITS);
    }
    free(spec);
    return 0;
}

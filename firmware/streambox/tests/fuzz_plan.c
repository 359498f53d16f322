// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "control/plan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct plan plan;

    if (!plan_parse(&plan, text, 1 + size % 2)) {
        assert(plan.window_ms >= 1 && plan.window_ms <= INT32_MAX);
        assert(plan.gather == SBT_MERGE || plan.gather == SBT_CONCAT);
        assert(plan.resume_at <= plan.each_count);
        assert(plan.each_count <= plan.step_count && plan.step_count <= PLAN_MOST_STEPS);
        assert(!plan_joins(&plan) || plan.streams == 2);
        for (uint32_t n = 0; n < plan.step_count; n++)
            assert(plan.steps[n].op > SBT_SEGMENT && strstr(text, op_name(plan.steps[n].op)));
    }
    free(text);
    return 0;
}

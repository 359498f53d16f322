// SPDX-License-Identifier: Apache-2.0
/* sti_make_plan and sti_complete_plan, with no need of an engine. */
#ifndef STI_PLANNER_H
#define STI_PLANNER_H

#include "model.h"

struct planner {
    const struct model *model;
    const struct sti_profile *profile; /* planner_complete does without */
    const struct sti_goal *goal;
};

enum sti_status planner_choose(const struct planner *planner, struct sti_plan *plan);
enum sti_status planner_complete(const struct planner *planner, struct sti_plan *plan);

#endif

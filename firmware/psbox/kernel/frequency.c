// SPDX-License-Identifier: GPL-2.0-only
#include "frequency.h"

#include <linux/cpufreq.h>

struct swap {
    struct cpufreq_policy *policy; /* NULL but for a swapped policy's first core */
    unsigned int others_khz;
    unsigned int box_khz;
};

static DEFINE_PER_CPU(struct swap, swaps);

static bool follows_load(const struct cpufreq_policy *policy)
{
    return policy->governor && (policy->governor->flags & CPUFREQ_GOV_DYNAMIC_SWITCHING);
}

static void set_boxes_locked(struct cpufreq_policy *policy, const struct governor *box)
{
    unsigned int khz = governor_target_khz(box, policy->cpuinfo.min_freq, policy->cpuinfo.max_freq);

    __cpufreq_driver_target(policy, khz, CPUFREQ_RELATION_C);
}

static bool swap_in(struct swap *swap, struct cpufreq_policy *policy, const struct governor *box)
{
    guard(rwsem_write)(&policy->rwsem);
    if (!follows_load(policy))
        return false;
    swap->others_khz = policy->cur;
    set_boxes_locked(policy, box);
    swap->box_khz = policy->cur;
    return true;
}

void frequency_swap_in(const struct governor *governor)
{
    unsigned int cpu;

    for_each_online_cpu(cpu) {
        struct cpufreq_policy *policy = cpufreq_cpu_get(cpu);

        if (policy && policy->cpu == cpu && swap_in(&per_cpu(swaps, cpu), policy, governor))
            per_cpu(swaps, cpu).policy = policy;
        else if (policy)
            cpufreq_cpu_put(policy);
    }
}

bool frequency_is_boxes(void)
{
    unsigned int cpu;

    for_each_online_cpu(cpu) {
        const struct swap *swap = &per_cpu(swaps, cpu);

        if (swap->policy && (READ_ONCE(swap->policy->transition_ongoing) ||
                             READ_ONCE(swap->policy->cur) != swap->box_khz))
            return false;
    }
    return true;
}

void frequency_follow(const struct governor *governor)
{
    unsigned int cpu;

    for_each_online_cpu(cpu) {
        struct cpufreq_policy *policy = per_cpu(swaps, cpu).policy;

        /* Whoever has the lock may be kept off the cores until the balloon ends. */
        if (!policy || !down_write_trylock(&policy->rwsem))
            continue;
        if (follows_load(policy))
            set_boxes_locked(policy, governor);
        up_write(&policy->rwsem);
    }
}

void frequency_swap_out(void)
{
    unsigned int cpu;

    for_each_online_cpu(cpu) {
        struct swap *swap = &per_cpu(swaps, cpu);

        if (!swap->policy)
            continue;
        scoped_guard(rwsem_write, &swap->policy->rwsem)
            if (follows_load(swap->policy))
                __cpufreq_driver_target(swap->policy, swap->others_khz, CPUFREQ_RELATION_L);
        cpufreq_cpu_put(swap->policy);
        swap->policy = NULL;
    }
}

// SPDX-License-Identifier: GPL-2.0-only
#include "cores.h"

#include <linux/sched.h>
#include <linux/smpboot.h>
#include <linux/wait.h>

#include "members.h"

#define ARRIVAL_LIMIT_NS (10 * NSEC_PER_MSEC)

static DEFINE_PER_CPU(struct task_struct *, holders);
static DECLARE_WAIT_QUEUE_HEAD(news);
static struct cpumask awaited;
static s64 hold_until_ns;

static int should_hold(unsigned int cpu)
{
    return now_ns() < READ_ONCE(hold_until_ns);
}

/* A holder runs only where the box has no task, so it is the first to know when the box sleeps. */
static void hold(unsigned int cpu)
{
    while (should_hold(cpu)) {
        bool last_to_arrive = cpumask_test_and_clear_cpu(cpu, &awaited) && cpumask_empty(&awaited);

        if (last_to_arrive || members_quiet())
            wake_up(&news);
        /* A masked interrupt still ends the wait, so none is missed between the test and it. */
        local_irq_disable();
        if (!need_resched() && should_hold(cpu) && !cpumask_test_cpu(cpu, &awaited))
            wfi();
        local_irq_enable();
        cond_resched();
    }
}

static void become_holder(unsigned int cpu)
{
    sched_set_fifo_low(current);
}

static struct smp_hotplug_thread holder_threads = {
    .store = &holders,
    .thread_should_run = should_hold,
    .thread_fn = hold,
    .setup = become_holder,
    .thread_comm = "psbox_idle/%u",
};

bool cores_hold(s64 limit_ns)
{
    unsigned int cpu;

    cpumask_copy(&awaited, cpu_online_mask);
    smp_store_release(&hold_until_ns, now_ns() + ARRIVAL_LIMIT_NS + limit_ns);
    for_each_online_cpu(cpu)
        if (!wake_up_process(per_cpu(holders, cpu)))
            kick_process(per_cpu(holders, cpu));
    return wait_event_hrtimeout(news, cpumask_empty(&awaited), ARRIVAL_LIMIT_NS) == 0;
}

void cores_release(void)
{
    unsigned int cpu;

    smp_store_mb(hold_until_ns, 0);
    for_each_online_cpu(cpu)
        kick_process(per_cpu(holders, cpu));
}

bool cores_wait_until_quiet(s64 limit_ns)
{
    return wait_event_hrtimeout(news, members_quiet(), limit_ns) == 0;
}

int cores_module_init(void)
{
    return smpboot_register_percpu_thread(&holder_threads);
}

void cores_module_exit(void)
{
    smpboot_unregister_percpu_thread(&holder_threads);
}

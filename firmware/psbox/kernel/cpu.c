// SPDX-License-Identifier: GPL-2.0-only
#include "cpu.h"

#include <linux/cpu.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/sched/stat.h>

#include "cores.h"
#include "frequency.h"
#include "members.h"
#include "metering.h"

/* For tasks to reach the gate. One deep in a system call finishes that outside the balloon. */
#define PARKING_LIMIT_NS (2 * NSEC_PER_MSEC)
/* A waiting box looks ever less often whether the others have gone to sleep. */
#define FIRST_LOOK_NS (1 * NSEC_PER_MSEC)
#define LOOK_BACKOFF 3

static unsigned int cpu_slice_ms = 20;
module_param(cpu_slice_ms, uint, 0444);
MODULE_PARM_DESC(cpu_slice_ms, "The longest balloon on the CPU, from 1 to 200");

static DEFINE_MUTEX(ledger_lock);
static struct ledger ledger;
static struct task_struct *scheduler;
static DECLARE_WAIT_QUEUE_HEAD(news);
static atomic_t has_news;

static struct psbox *box_of(struct ledger_entry *entry)
{
    return container_of(entry, struct psbox, cpu.entry);
}

static void survey_box(struct psbox *box)
{
    struct members_demand demand = members_demand(box);

    box->cpu.entry.wants = demand.weight || test_bit(HARDWARE_CPU, &box->calibrating);
    if (!demand.weight)
        return;
    box->cpu.entry.weight = demand.weight;
    if (box->cpu.asleep_since_ns)
        governor_note_idle(&box->cpu.governor, most(demand.woke_ns - box->cpu.asleep_since_ns, 0));
    box->cpu.asleep_since_ns = 0;
}

static void survey(void)
{
    unsigned int cpu;

    ledger_advance(&ledger, now_ns());
    ledger.others_weight = 0;
    for_each_online_cpu(cpu)
        ledger.others_weight += sched_fair_weight(cpu);
    for (struct ledger_entry *entry = ledger.entries; entry; entry = entry->next)
        if (entry != &ledger.estate)
            survey_box(box_of(entry));
}

static void meter_empty_balloon(struct psbox *box)
{
    ktime_t slice = ledger.slice_ns;

    metering_open(box, HARDWARE_CPU);
    set_current_state(TASK_UNINTERRUPTIBLE);
    schedule_hrtimeout(&slice, HRTIMER_MODE_REL);
    metering_close(box, HARDWARE_CPU);
}

static void let_tasks_run(struct psbox *box)
{
    struct governor *governor = &box->cpu.governor;
    s64 noted_ns = now_ns(), end_ns = noted_ns + ledger.slice_ns;
    bool fell_asleep = false;

    while (!fell_asleep && noted_ns < end_ns) {
        s64 start_ns = noted_ns;

        frequency_follow(governor);
        fell_asleep =
            cores_wait_until_quiet(least(end_ns - start_ns, governor_due_in_ns(governor)));
        noted_ns = now_ns();
        governor_note_busy(governor, noted_ns - start_ns);
    }
    box->cpu.asleep_since_ns = fell_asleep ? now_ns() : 0;
    members_close_gate(box);
    cores_wait_until_quiet(PARKING_LIMIT_NS);
}

static void run_balloon(struct psbox *box)
{
    bool empty = test_bit(HARDWARE_CPU, &box->calibrating);
    bool held;

    guard(cpus_read_lock)();
    ledger.borrower = &box->cpu.entry;
    scoped_guard(mutex, &box->members.changing) {
        frequency_swap_in(&box->cpu.governor);
        held = cores_hold(2 * ledger.slice_ns + PARKING_LIMIT_NS) && frequency_is_boxes();
        if (held && !empty) {
            metering_open(box, HARDWARE_CPU);
            members_raise_and_open_gate_locked(box);
        }
    }
    if (held && empty) {
        meter_empty_balloon(box);
    } else if (held) {
        let_tasks_run(box);
        metering_close(box, HARDWARE_CPU);
    }
    cores_release();
    members_lower(box);
    frequency_swap_out();
    ledger_advance(&ledger, now_ns());
    ledger.borrower = NULL;
}

/* Returns how long there is nothing to do. */
static s64 take_turn(void)
{
    struct ledger_entry *chosen;

    guard(mutex)(&ledger_lock);
    atomic_xchg(&has_news, false);
    survey();
    chosen = ledger_pick(&ledger);
    if (!chosen)
        return ledger_wait_ns(&ledger);
    run_balloon(box_of(chosen));
    return 0;
}

static bool must_wake(void)
{
    return atomic_read(&has_news) || kthread_should_stop();
}

static int schedule_balloons(void *unused)
{
    s64 look_ns = FIRST_LOOK_NS;

    sched_set_fifo(current);
    while (!kthread_should_stop()) {
        s64 wait_ns = take_turn();

        if (wait_ns == 0) {
            look_ns = FIRST_LOOK_NS;
        } else if (wait_ns == NEVER_NS) {
            wait_event_idle(news, must_wake());
        } else {
            wait_event_interruptible_hrtimeout(news, must_wake(), least(wait_ns, look_ns));
            look_ns = least(look_ns * LOOK_BACKOFF, ledger.slice_ns);
        }
    }
    return 0;
}

void cpu_look_again(void)
{
    atomic_set(&has_news, true);
    wake_up(&news);
}

void cpu_add(struct psbox *box)
{
    guard(mutex)(&ledger_lock);
    ledger_advance(&ledger, now_ns());
    ledger_add(&ledger, &box->cpu.entry);
    cpu_look_again();
}

void cpu_remove(struct psbox *box)
{
    guard(mutex)(&ledger_lock);
    ledger_advance(&ledger, now_ns());
    ledger_remove(&ledger, &box->cpu.entry);
}

int cpu_module_init(void)
{
    if (cpu_slice_ms < 1 || cpu_slice_ms > 200)
        return -EINVAL;
    ledger_init(&ledger, cpu_slice_ms * NSEC_PER_MSEC, now_ns());
    scheduler = kthread_run(schedule_balloons, NULL, "psbox_turns");
    return PTR_ERR_OR_ZERO(scheduler);
}

void cpu_module_exit(void)
{
    kthread_stop(scheduler);
}

// SPDX-License-Identifier: GPL-2.0-only
#include "members.h"

#include <linux/hashtable.h>
#include <linux/module.h>
#include <linux/rculist.h>
#include <linux/sched/rt.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/task_work.h>
#include <trace/events/sched.h>
#include <uapi/linux/sched/types.h>

#include "cores.h"
#include "cpu.h"

struct member {
    struct list_head in_box;
    struct hlist_node in_roster;
    struct callback_head gate;
    refcount_t references; /* the box's, and the gate's while it is armed */
    struct task_struct *task;
    struct psbox *box; /* NULL once released */
    u32 own_policy;
    bool armed;
    bool parked;
};

/* Guards all but `task` and `own_policy` in every member, and all but `changing` in box_members. */
static DEFINE_SPINLOCK(roster_lock);
static DEFINE_HASHTABLE(roster, 8);
static struct psbox *raised_box;

#define for_each_member(member, box) list_for_each_entry(member, &(box)->members.list, in_box)
/* With `changing` alone, while forks may append. */
#define for_each_member_sleeping(member, box)                                                      \
    list_for_each_entry_rcu(member, &(box)->members.list, in_box, true)

static struct member *find_locked(const struct task_struct *task)
{
    struct member *member;

    hash_for_each_possible(roster, member, in_roster, (unsigned long)task)
        if (member->task == task)
            return member;
    return NULL;
}

static void member_put(struct member *member)
{
    if (!refcount_dec_and_test(&member->references))
        return;
    put_task_struct(member->task);
    kfree(member);
    module_put(THIS_MODULE);
}

static bool may_pass_locked(const struct member *member)
{
    return !member->box || member->box->members.gate_open || fatal_signal_pending(current) ||
           (current->flags & PF_EXITING);
}

static void wait_at_gate(struct callback_head *gate)
{
    struct member *member = container_of(gate, struct member, gate);

    spin_lock_irq(&roster_lock);
    while (!may_pass_locked(member)) {
        member->parked = true;
        if (!member->box->members.woke_ns) {
            member->box->members.woke_ns = now_ns();
            cpu_look_again();
        }
        set_current_state(TASK_KILLABLE | TASK_FREEZABLE | TASK_NOLOAD);
        spin_unlock_irq(&roster_lock);
        schedule();
        spin_lock_irq(&roster_lock);
    }
    member->parked = member->armed = false;
    spin_unlock_irq(&roster_lock);
    member_put(member);
}

static void arm_gate_locked(struct member *member)
{
    if (member->armed || !member->box->members.gated)
        return;
    /* The gate takes the lock before it drops its reference. */
    member->armed = task_work_add(member->task, &member->gate, TWA_RESUME) == 0;
    if (member->armed)
        refcount_inc(&member->references);
}

static int admit_locked(struct psbox *box, struct task_struct *task, u32 own_policy)
{
    struct member *member = kmalloc(sizeof(*member), GFP_ATOMIC);

    if (!member)
        return -ENOMEM;
    *member = (struct member){.task = get_task_struct(task), .box = box, .own_policy = own_policy};
    refcount_set(&member->references, 1);
    init_task_work(&member->gate, wait_at_gate);
    __module_get(THIS_MODULE);
    hash_add(roster, &member->in_roster, (unsigned long)task);
    list_add_tail_rcu(&member->in_box, &box->members.list);
    arm_gate_locked(member);
    return 0;
}

static unsigned int count_living_locked(struct psbox *box)
{
    struct member *member;
    unsigned int count = 0;

    for_each_member(member, box)
        count += !(member->task->flags & PF_EXITING);
    return count;
}

/* A fork cannot be refused from here, and a child must not slip out with its parent's priority. */
static void follow_fork(void *unused, struct task_struct *parent, struct task_struct *child)
{
    struct member *member;
    bool admitted = true;

    scoped_guard(spinlock_irqsave, &roster_lock) {
        member = find_locked(parent);
        if (member && !find_locked(child))
            admitted = admit_locked(member->box, child, member->own_policy) == 0 &&
                       count_living_locked(member->box) <= PSBOX_MAX_TASKS;
    }
    if (!admitted) {
        pr_warn_ratelimited("psbox: killed a child of %d, as its box is full\n", parent->pid);
        send_sig(SIGKILL, child, 1);
    }
}

static void set_policy(struct task_struct *task, u32 policy, u32 priority)
{
    struct sched_attr attr = {
        .size = sizeof(attr),
        .sched_policy = policy,
        .sched_priority = priority,
        .sched_nice = task_nice(task),
    };

    sched_setattr_nocheck(task, &attr);
}

static void release(struct psbox *box, bool (*chosen)(const struct task_struct *task))
{
    struct member *member, *next;
    LIST_HEAD(released);

    guard(mutex)(&box->members.changing);
    scoped_guard(spinlock_irq, &roster_lock) {
        list_for_each_entry_safe(member, next, &box->members.list, in_box) {
            if (!chosen(member->task))
                continue;
            hash_del(&member->in_roster);
            list_move(&member->in_box, &released);
            member->box = NULL;
        }
    }
    list_for_each_entry_safe(member, next, &released, in_box) {
        if (box->members.gated)
            set_policy(member->task, member->own_policy, 0);
        if (task_work_cancel(member->task, &member->gate))
            member_put(member);
        else if (READ_ONCE(member->parked))
            wake_up_process(member->task);
        member_put(member);
    }
}

static bool is_any(const struct task_struct *task)
{
    return true;
}

static bool is_callers(const struct task_struct *task)
{
    return same_thread_group((struct task_struct *)task, current);
}

static bool is_dead(const struct task_struct *task)
{
    return READ_ONCE(task->__state) == TASK_DEAD;
}

void members_init(struct psbox *box)
{
    INIT_LIST_HEAD(&box->members.list);
    mutex_init(&box->members.changing);
    box->members.gated = box->insulated && box_has(box, HARDWARE_CPU);
}

static int admit_caller_locked(struct psbox *box)
{
    struct task_struct *thread;
    int error = 0;

    if (count_living_locked(box) + get_nr_threads(current) > PSBOX_MAX_TASKS)
        return -EAGAIN;
    guard(rcu)();
    for_each_thread(current, thread) {
        if (find_locked(thread))
            return -EBUSY;
        if (box->members.gated && rt_or_dl_task_policy(thread))
            return -EINVAL;
    }
    for_each_thread(current, thread)
        error = error ?: admit_locked(box, thread, thread->policy);
    return error;
}

int members_enter(struct psbox *box)
{
    int error;

    scoped_guard(spinlock_irq, &roster_lock)
        error = admit_caller_locked(box);
    if (error == -ENOMEM)
        release(box, is_callers);
    return error;
}

int members_leave(struct psbox *box)
{
    if (members_box_of(current) != box)
        return -EPERM;
    release(box, is_callers);
    return 0;
}

void members_release_all(struct psbox *box)
{
    release(box, is_any);
}

void members_forget_dead(struct psbox *box)
{
    release(box, is_dead);
}

struct psbox *members_box_of(const struct task_struct *task)
{
    struct member *member;

    guard(spinlock_irqsave)(&roster_lock);
    member = find_locked(task);
    return member ? member->box : NULL;
}

static bool is_runnable(const struct task_struct *task)
{
    return READ_ONCE(task->__state) == TASK_WAKING ||
           (READ_ONCE(task->on_rq) && !READ_ONCE(task->se.sched_delayed));
}

struct members_demand members_demand(struct psbox *box)
{
    struct members_demand demand = {0};
    struct member *member;
    u32 heaviest = 0;

    guard(spinlock_irq)(&roster_lock);
    for_each_member(member, box) {
        u32 weight = max(member->task->se.load.weight >> SCHED_FIXEDPOINT_SHIFT, 1ul);

        if (member->parked) {
            demand.weight += weight;
            heaviest = max(heaviest, weight);
        }
    }
    /* Forking earns a box no more than one task on each core would. */
    demand.weight = min(demand.weight, heaviest * num_online_cpus());
    if (!demand.weight)
        box->members.woke_ns = 0;
    demand.woke_ns = box->members.woke_ns;
    return demand;
}

void members_raise_and_open_gate_locked(struct psbox *box)
{
    struct member *member;

    for_each_member_sleeping(member, box)
        set_policy(member->task, SCHED_RR, CORES_HOLDER_PRIORITY + 1);

    guard(spinlock_irq)(&roster_lock);
    raised_box = box;
    box->members.gate_open = true;
    box->members.woke_ns = 0;
    /* The first to wake keep the cores for the whole balloon, so each must be first in turn. */
    for_each_member(member, box) {
        if (member->parked) {
            list_move_tail(&member->in_box, &box->members.list);
            break;
        }
    }
    for_each_member(member, box)
        if (member->parked)
            wake_up_process(member->task);
}

void members_close_gate(struct psbox *box)
{
    struct member *member;

    guard(spinlock_irq)(&roster_lock);
    box->members.gate_open = false;
    for_each_member(member, box)
        arm_gate_locked(member);
}

void members_lower(struct psbox *box)
{
    struct member *member;

    scoped_guard(spinlock_irq, &roster_lock)
        raised_box = NULL;
    guard(mutex)(&box->members.changing);
    for_each_member_sleeping(member, box)
        set_policy(member->task, member->own_policy, 0);
}

bool members_quiet(void)
{
    struct member *member;

    guard(spinlock_irqsave)(&roster_lock);
    if (!raised_box)
        return false;
    for_each_member(member, raised_box)
        if (is_runnable(member->task))
            return false;
    return true;
}

int members_module_init(void)
{
    return register_trace_sched_process_fork(follow_fork, NULL);
}

void members_module_exit(void)
{
    unregister_trace_sched_process_fork(follow_fork, NULL);
    tracepoint_synchronize_unregister();
    /* The last task through a gate drops the module, and then has yet to return from its code. */
    synchronize_rcu_tasks();
}

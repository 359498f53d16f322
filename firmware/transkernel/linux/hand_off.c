// SPDX-License-Identifier: GPL-2.0
/*
 * Giving a phase to ARK, and taking it back wherever ARK has got to. Linux's scheduler sees none of
 * it: to it, the thread that hands off runs throughout, and the others stay as they were.
 */
#include <linux/irqchip/arm-gic.h>
#include <linux/sched/signal.h>
#include <linux/sched/stat.h>
#include <linux/sched/task.h>
#include <linux/sched/task_stack.h>
#include <uapi/linux/sched/types.h>

#include "transkernel.h"

#define YIELDS 4
#define BOARD_LINES_WORD 4 /* the GIC's first 32 lines are the CPU's own */

struct ark_hand_off ark_hand_off;
static bool in_phase, offloaded, tick_is_lent;

/* The thread that ARK stopped in. It may hold any lock, so nothing else runs before it. */
static struct {
    struct task_struct *task;
    unsigned int state, policy;
    struct sched_param priority;
    u32 gic_mask;
} first;

bool transkernel_is_offloaded(void)
{
    return READ_ONCE(offloaded);
}

bool transkernel_is_switching(void)
{
    return first.task;
}

void transkernel_describe_thread(struct ark_thread *thread, struct task_struct *task)
{
    thread->task = (u32)task;
    thread->state = (u32)&task->__state;
    thread->stack_top = (u32)task_stack_page(task) + THREAD_SIZE;
    thread->saved = (u32)&task_thread_info(task)->cpu_context;
}

static bool list_runnable_threads(struct ark_hand_off *off)
{
    struct task_struct *process, *task;

    off->thread_count = 1;
    transkernel_describe_thread(&off->threads[0], current);
    for_each_process_thread(process, task) {
        if (task == current || !task_is_running(task))
            continue;
        if (off->thread_count == ARK_MAX_CONTEXTS || !(task->flags & PF_KTHREAD))
            return false;
        transkernel_describe_thread(&off->threads[off->thread_count++], task);
    }
    return true;
}

static void hand_off(struct ark_hand_off *off)
{
    u32 mode = transkernel_settings.mode == MODE_BASELINE ? ARK_BASELINE : ARK_PASS_THROUGH;
    void __iomem *gic = hetero_board.gic_distributor;

    /* A thread on Linux's run queue would seem busy to whoever waits for it to sleep. */
    for (int turn = 0; turn < YIELDS && nr_running() > 1; turn++)
        yield();
    local_irq_disable();
    tick_lend();
    tick_is_lent = true;
    off->report = (struct ark_report){.outcome = ARK_FULL};
    if (!list_runnable_threads(off)) {
        transkernel_doorbell();
        local_irq_enable();
        return;
    }
    off->flush = mode != off->mode;
    off->mode = mode;
    off->cpsr = arch_local_save_flags();
    off->patience_counts = transkernel_settings.patience_ms * (NSEC_PER_MSEC / HETERO_COUNT_NS);
    off->lines_enabled = readl(gic + GIC_DIST_ENABLE_SET + BOARD_LINES_WORD);
    off->line_config[0] = readl(gic + GIC_DIST_CONFIG + 2 * BOARD_LINES_WORD);
    off->line_config[1] = readl(gic + GIC_DIST_CONFIG + 3 * BOARD_LINES_WORD);
    offloaded = true;
    transkernel_hand_over(&off->threads[0], hetero_board.control + HETERO_STATE);
    transkernel_program_alarm();
    local_irq_enable();
}

void transkernel_begin(enum transkernel_phase phase)
{
    /* A suspend that fails is undone within its own phase. */
    if (in_phase || !hetero_board.control)
        return;
    in_phase = true;
    transkernel_meter_begin(phase);
    if (transkernel_settings.mode != MODE_NATIVE)
        hand_off(&ark_hand_off);
}

void transkernel_end(void)
{
    bool is_native = transkernel_settings.mode == MODE_NATIVE;

    if (!in_phase)
        return;
    ark_finish();
    in_phase = false;
    transkernel_meter_end(is_native ? NULL : &ark_hand_off.report, ark_hand_off.thread_count);
}

/* The timers may be half changed when ARK stops, so they wait until interrupts are let in. */
void transkernel_doorbell(void)
{
    if (tick_is_lent)
        tick_reclaim(ark_hand_off.report.jiffies_counted);
    tick_is_lent = false;
}

static void receive_thread(const struct ark_thread *thread)
{
    struct task_struct *task = (struct task_struct *)thread->task;
    struct cpu_context_save *saved = &task_thread_info(task)->cpu_context;

    saved->r4 = saved->sp = thread->saved;
    saved->pc = (u32)transkernel_thread_entry;
    if (task_is_running(task) || READ_ONCE(task->__state) == TASK_DEAD) {
        WRITE_ONCE(task->__state, TASK_UNINTERRUPTIBLE);
        wake_up_process(task);
    }
}

/* The scheduler turns interrupts on as it switches, so the GIC holds them back. */
static void switch_to_first(struct task_struct *task)
{
    first.task = task;
    first.policy = task->policy;
    first.priority.sched_priority = task->rt_priority;
    first.gic_mask = readl(hetero_board.gic_cpu + GIC_CPU_PRIMASK);
    writel(0, hetero_board.gic_cpu + GIC_CPU_PRIMASK);
    sched_setscheduler_nocheck(task, SCHED_FIFO, &(struct sched_param){MAX_RT_PRIO - 1});
    schedule();
}

void transkernel_take_back(void)
{
    struct ark_hand_off *off = &ark_hand_off;
    struct task_struct *stopped_in = (struct task_struct *)off->threads[off->report.running].task;
    struct ark_frame *own = (struct ark_frame *)off->threads[0].saved;
    void __iomem *gic = hetero_board.gic_distributor + BOARD_LINES_WORD;
    int count = preempt_count();

    offloaded = false;
    writel(~off->lines_enabled, gic + GIC_DIST_ENABLE_CLEAR);
    writel(off->lines_enabled, gic + GIC_DIST_ENABLE_SET);
    preempt_count_set(0);
    if (stopped_in != current)
        first.state = xchg(&stopped_in->__state, TASK_RUNNING);
    for (unsigned int i = 1; i < off->thread_count; i++)
        receive_thread(&off->threads[i]);
    if (stopped_in != current)
        switch_to_first(stopped_in);
    local_irq_disable();
    preempt_count_set(count);
    ark_resume(own);
}

void transkernel_thread_resumed(struct task_struct *previous, struct ark_frame *frame)
{
    int count = preempt_count();

    preempt_count_set(FORK_PREEMPT_COUNT);
    schedule_tail(previous);
    local_irq_disable();
    if (current == first.task) {
        first.task = NULL;
        sched_setscheduler_nocheck(current, first.policy, &first.priority);
        WRITE_ONCE(current->__state, first.state);
        writel(first.gic_mask, hetero_board.gic_cpu + GIC_CPU_PRIMASK);
    }
    preempt_count_set(count);
    ark_resume(frame);
}

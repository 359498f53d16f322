// SPDX-License-Identifier: GPL-2.0
/*
 * Joins Linux's services to ARK's. A stand-in runs, translated, in place of a function of Linux's,
 * and knows the structures that ARK does not. ARK may fall back in the middle of one, so each
 * downcall also does the right thing on the CPU.
 */
#include <asm/cputype.h>
#include <asm/sections.h>
#include <linux/clockchips.h>
#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/kallsyms.h>
#include <linux/pgtable.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "../../../kernel/time/tick-internal.h"
#include "transkernel.h"

#define FIRST_BOARD_LINE 32

static void (*cpu_udelay)(unsigned long us);

DOWNCALL void ark_finish(void)
{
}

static DOWNCALL void ark_fall_back(void)
{
}

/* It must not wake for nothing: a new kernel thread sleeps once, until it has been set up. */
static DOWNCALL void ark_wait(void)
{
    if (!task_is_running(current))
        schedule();
}

static DOWNCALL void ark_wake_at(unsigned long when)
{
    __set_current_state(TASK_RUNNING);
}

static DOWNCALL void ark_adopt(const struct ark_thread *thread)
{
    struct task_struct *task = (struct task_struct *)thread->task;

    WRITE_ONCE(task->__state, TASK_UNINTERRUPTIBLE);
    wake_up_process(task);
}

static DOWNCALL void ark_alarm(u32 ns)
{
    tick_program_event(tick_get_device(0)->evtdev->next_event, true);
}

static DOWNCALL void ark_delay(unsigned long us)
{
    u32 __iomem *counter = hetero_board.control + HETERO_CPU_INSTRUCTIONS;
    u32 before = hetero_board.control ? readl_relaxed(counter) : 0;

    cpu_udelay(us);
    ark_hand_off.waits.spin_us += us;
    if (hetero_board.control)
        ark_hand_off.waits.spin_instructions += readl_relaxed(counter) - before;
}

static void const_delay(unsigned long scaled)
{
    ark_delay(DIV_ROUND_UP(scaled, UDELAY_MULT));
}

static void stand_in_schedule(int mode)
{
    bool is_preempted = mode > 0;

    local_irq_disable();
    rcu_note_context_switch(is_preempted);
    clear_tsk_need_resched(current);
    if (is_preempted || signal_pending_state(READ_ONCE(current->__state), current))
        __set_current_state(TASK_RUNNING);
    local_irq_enable();
    ark_wait();
}

static void make_ready(struct task_struct *task)
{
    struct ark_thread thread;

    WRITE_ONCE(task->__state, TASK_RUNNING);
    transkernel_describe_thread(&thread, task);
    ark_adopt(&thread);
}

static int stand_in_wake_up(struct task_struct *task, unsigned int state, int flags)
{
    guard(irqsave)();

    if (READ_ONCE(task->__state) & state) {
        make_ready(task);
        return 1;
    }
    if (!(task->saved_state & state))
        return 0;
    task->saved_state = TASK_RUNNING; /* it is frozen, and wakes as it thaws */
    return 1;
}

static void stand_in_wake_up_new(struct task_struct *task)
{
    guard(irqsave)();

    task->sched_contributes_to_load = 0;
    make_ready(task);
}

/* Linux frees a thread as it switches away from it, so the thread ends once that can happen. */
static void stand_in_task_dead(void)
{
    WRITE_ONCE(current->__state, TASK_DEAD);
    ark_wait();
    do_task_dead();
}

static void stand_in_msleep(unsigned int ms)
{
    unsigned long end = jiffies + msecs_to_jiffies(ms) + 1;
    long left;

    while ((left = end - jiffies) > 0) {
        set_current_state(TASK_UNINTERRUPTIBLE);
        if (transkernel_is_offloaded()) {
            ark_wake_at(end);
            schedule();
        } else {
            schedule_timeout(left);
        }
    }
}

static int stand_in_program_event(ktime_t expires, int force)
{
    tick_get_device(0)->evtdev->next_event = expires;
    transkernel_program_alarm();
    return 0;
}

void transkernel_program_alarm(void)
{
    ktime_t left = ktime_sub(tick_get_device(0)->evtdev->next_event, ktime_get());

    ark_alarm(clamp_t(s64, left, 0, S32_MAX));
}

static int stand_in_printk(const char *format, va_list arguments)
{
    int level = printk_get_level(format);

    if (level >= '0' && level <= '0' + LOGLEVEL_WARNING)
        ark_fall_back();
    return vprintk_emit(0, LOGLEVEL_DEFAULT, NULL, format, arguments);
}

static void on_interrupt(struct ark_frame *frame, unsigned int line)
{
    struct pt_regs *outer = set_irq_regs((struct pt_regs *)frame);
    struct clock_event_device *timer = tick_get_device(0)->evtdev;

    irq_enter();
    if (line == ARK_LINE_TICK)
        __raise_softirq_irqoff(TIMER_SOFTIRQ);
    else if (line == ARK_LINE_ALARM)
        timer->event_handler(timer);
    else
        generic_handle_domain_irq(hetero_board.lines, FIRST_BOARD_LINE + line);
    irq_exit();
    set_irq_regs(outer);
    ark_resume(frame);
}

static const struct {
    const char *name;
    void *stand_in;
} stand_ins[] = {
    {"__schedule", stand_in_schedule},
    {"try_to_wake_up", stand_in_wake_up},
    {"wake_up_new_task", stand_in_wake_up_new},
    {"do_task_dead", stand_in_task_dead},
    {"msleep", stand_in_msleep},
    {"tick_program_event", stand_in_program_event},
    {"do_softirq_own_stack", __do_softirq}, /* ARK knows of one stack for each context */
    {"vprintk", stand_in_printk},
};

static const char *const cold_paths[] = {
    "panic",    "warn_slowpath_fmt", "_dev_emerg",        "_dev_alert",    "_dev_crit",
    "_dev_err", "_dev_warn",         "try_to_free_pages", "out_of_memory",
};

static void *const downcalls[] = {
    [ARK_COLD] = ark_fall_back, [ARK_FINISH] = ark_finish,   [ARK_WAIT] = ark_wait,
    [ARK_ADOPT] = ark_adopt,    [ARK_WAKE_AT] = ark_wake_at, [ARK_DELAY] = ark_delay,
    [ARK_ALARM] = ark_alarm,    [ARK_RESUME] = ark_resume,
};

static void add_hook(unsigned long function, enum ark_service service, void *other)
{
    ark_hand_off.hooks[ark_hand_off.hook_count++] =
        (struct ark_hook){function, service, (u32)other};
}

static bool add_named_hook(const char *name, enum ark_service service, void *other)
{
    unsigned long function = kallsyms_lookup_name(name);

    if (!function)
        pr_err("transkernel: this kernel has no function %s\n", name);
    add_hook(function, service, other);
    return function;
}

int transkernel_describe_services(void)
{
    struct ark_hand_off *off = &ark_hand_off;
    bool found = true;

    static_assert(ARRAY_SIZE(stand_ins) + ARRAY_SIZE(cold_paths) + ARRAY_SIZE(downcalls) <=
                  ARK_MAX_HOOKS);
    static_assert(sizeof(struct ark_frame) == sizeof(struct pt_regs));
    off->text_start = (u32)_stext;
    off->text_end = (u32)_etext;
    off->page_table = (u32)swapper_pg_dir;
    off->linear_offset = off->page_table - virt_to_phys(swapper_pg_dir);
    off->cache_type = read_cpuid_cachetype();
    off->jiffies_64 = (u32)&jiffies_64;
    off->jiffy_counts = TICK_NSEC / HETERO_COUNT_NS;
    off->on_interrupt = (u32)on_interrupt;
    off->hook_count = 0;
    for (size_t i = 0; i < ARRAY_SIZE(stand_ins); i++)
        found &= add_named_hook(stand_ins[i].name, ARK_STAND_IN, stand_ins[i].stand_in);
    for (size_t i = 0; i < ARRAY_SIZE(cold_paths); i++)
        found &= add_named_hook(cold_paths[i], ARK_COLD, NULL);
    for (size_t service = ARK_COLD; service < ARRAY_SIZE(downcalls); service++)
        add_hook((unsigned long)downcalls[service], service, NULL);
    return found ? 0 : -ENOSYS;
}

/* For good, since the table is read-only once the kernel has booted. */
static int __init route_delays(void)
{
    cpu_udelay = arm_delay_ops.udelay;
    arm_delay_ops.udelay = ark_delay;
    arm_delay_ops.const_udelay = const_delay;
    return 0;
}
late_initcall(route_delays);

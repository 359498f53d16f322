// SPDX-License-Identifier: GPL-2.0
/*
 * A device that does what ARK cannot, once, when `trip` has been given a phase, a context and a
 * deed. `completed` counts the deeds that came out right, in the context that was asked for.
 */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/platform_device.h>
#include <linux/random.h>
#include <linux/timer.h>

#define DEPTH 4

enum phase { SUSPEND, RESUME, NEVER };
enum context { SYSCALL, WORK, TASKLET, TIMER, HARD_IRQ };
enum deed { INSTRUCTION, WARNING };

static const char *const phases[] = {"suspend", "resume"};
static const char *const contexts[] = {"syscall", "work", "tasklet", "timer", "irq"};
static const char *const deeds[] = {"instruction", "warning"};

static struct device *device;
static int phase = NEVER, context, deed;
static unsigned int completed;
static DECLARE_COMPLETION(done);
static struct hrtimer hard_timer;

/* Adds 1 to each byte. Its callers' frames and registers have to survive the move to the CPU. */
static noinline u32 increment(u32 bytes, int depth)
{
    u32 sum;

    if (depth) {
        sum = increment(~bytes, depth - 1);
        return sum ^ bytes;
    }
    if (deed == WARNING) {
        dev_warn(device, "off the hot path\n");
        return bytes + 0x01010101;
    }
    asm volatile("uadd8 %0, %1, %2" : "=r"(sum) : "r"(bytes), "r"(0x01010101));
    return sum;
}

static void act(void)
{
    u32 bytes = get_random_u32() & 0x7f7f7f7f;
    bool is_right = increment(bytes, DEPTH) == bytes + 0x01010101;

    if (context == HARD_IRQ)
        is_right &= in_hardirq() && irqs_disabled();
    else if (context == WORK)
        is_right &= in_task() && current_work();
    else
        is_right &= context == SYSCALL ? in_task() : in_serving_softirq() != 0;
    completed += is_right;
    complete(&done);
}

static void on_work(struct work_struct *unused)
{
    act();
}

static void on_tasklet(struct tasklet_struct *unused)
{
    act();
}

static void on_timer(struct timer_list *unused)
{
    act();
}

static enum hrtimer_restart on_hard_timer(struct hrtimer *unused)
{
    act();
    return HRTIMER_NORESTART;
}

static int trip_in(enum phase now)
{
    static DECLARE_WORK(work, on_work);
    static DECLARE_TASKLET(tasklet, on_tasklet);
    static DEFINE_TIMER(timer, on_timer);

    if (phase != now)
        return 0;
    phase = NEVER;
    if (context == SYSCALL)
        act();
    else if (context == WORK)
        schedule_work(&work);
    else if (context == TASKLET)
        tasklet_schedule(&tasklet);
    else if (context == TIMER)
        mod_timer(&timer, jiffies + 1);
    else
        hrtimer_start(&hard_timer, ms_to_ktime(1), HRTIMER_MODE_REL_HARD);
    wait_for_completion(&done);
    return 0;
}

static int cold_suspend(struct device *unused)
{
    return trip_in(SUSPEND);
}

static int cold_resume(struct device *unused)
{
    return trip_in(RESUME);
}

static ssize_t trip_store(struct device *unused, struct device_attribute *attribute,
                          const char *text, size_t length)
{
    char words[3][16];
    int when;

    phase = NEVER;
    if (sscanf(text, "%15s %15s %15s", words[0], words[1], words[2]) != 3)
        return -EINVAL;
    when = sysfs_match_string(phases, words[0]);
    context = sysfs_match_string(contexts, words[1]);
    deed = sysfs_match_string(deeds, words[2]);
    if (when < 0 || context < 0 || deed < 0)
        return -EINVAL;
    phase = when;
    return length;
}
static DEVICE_ATTR_WO(trip);

static ssize_t completed_show(struct device *unused, struct device_attribute *attribute, char *text)
{
    return sysfs_emit(text, "%u\n", completed);
}
static DEVICE_ATTR_RO(completed);

static struct attribute *cold_attrs[] = {&dev_attr_trip.attr, &dev_attr_completed.attr, NULL};
ATTRIBUTE_GROUPS(cold);
static DEFINE_SIMPLE_DEV_PM_OPS(cold_ops, cold_suspend, cold_resume);

static int __init cold_probe(struct platform_device *found)
{
    device = &found->dev;
    hrtimer_init(&hard_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
    hard_timer.function = on_hard_timer;
    return 0;
}

static int __init cold_init(void)
{
    static struct platform_driver driver = {
        .driver = {.name = "cold-paths", .pm = &cold_ops, .dev_groups = cold_groups},
    };

    return PTR_ERR_OR_ZERO(platform_create_bundle(&driver, cold_probe, NULL, 0, NULL, 0));
}
device_initcall(cold_init);

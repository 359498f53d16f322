// SPDX-License-Identifier: GPL-2.0
/* Reads the board's counters around each device's callbacks, for /proc/transkernel. */
#include <asm/proc-fns.h>
#include <asm/system_misc.h>
#include <linux/device.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "transkernel.h"

#define MAX_READINGS 1024

struct reading {
    struct device *device; /* held, so that it can still be named */
    u32 cpu_instructions, m3_instructions, counts;
    struct ark_waits waits;
};

static struct phase {
    struct ark_report report;
    unsigned int contexts;
    bool was_offloaded;
    unsigned int count;
    struct reading readings[MAX_READINGS];
} phases[TRANSKERNEL_PHASES], *running;

static void read_counters(struct phase *phase, struct device *device)
{
    u32 __iomem *control = hetero_board.control;

    phase->readings[phase->count++] = (struct reading){
        .device = get_device(device),
        .cpu_instructions = readl_relaxed(control + HETERO_CPU_INSTRUCTIONS),
        .m3_instructions = readl_relaxed(control + HETERO_M3_INSTRUCTIONS),
        .counts = readl_relaxed(control + HETERO_COUNTER_LOW),
        .waits = ark_hand_off.waits,
    };
}

void transkernel_charge(struct device *device)
{
    if (running && running->count < MAX_READINGS - 1)
        read_counters(running, device);
}

static void forget(struct phase *phase)
{
    while (phase->count)
        put_device(phase->readings[--phase->count].device);
}

void transkernel_meter_begin(enum transkernel_phase phase)
{
    for (int later = phase; later < TRANSKERNEL_PHASES; later++)
        forget(&phases[later]);
    running = &phases[phase];
    read_counters(running, NULL);
}

void transkernel_meter_end(const struct ark_report *report, unsigned int contexts)
{
    read_counters(running, NULL);
    running->was_offloaded = report;
    running->contexts = contexts;
    if (report)
        running->report = *report;
    running = NULL;
}

static void metered_idle(void)
{
    u32 __iomem *counter = hetero_board.control + HETERO_COUNTER_LOW;
    u32 before = running ? readl_relaxed(counter) : 0;

    cpu_do_idle();
    if (running)
        ark_hand_off.waits.idle_counts += readl_relaxed(counter) - before;
}

static void show_report(struct seq_file *file, const struct phase *phase)
{
    static const char *const outcomes[] = {
        [ARK_FINISHED] = "finished", [ARK_COLD_PATH] = "cold-path", [ARK_NO_RULE] = "no-rule",
        [ARK_FAULT] = "fault",       [ARK_NO_ANSWER] = "no-answer", [ARK_FULL] = "full",
    };
    const struct ark_report *report = &phase->report;

    seq_printf(file, "ark\t%s\t%pS\t%u\t%u\t%u\t%u\t%u\t%u\n", outcomes[report->outcome],
               (void *)report->pc, report->running, phase->contexts, report->interrupts,
               report->identities, report->amendments, report->code_bytes);
}

static void show_stretch(struct seq_file *file, const struct reading *from,
                         const struct reading *to)
{
    char *path = from->device ? kobject_get_path(&from->device->kobj, GFP_KERNEL) : NULL;

    seq_printf(file, "stretch\t%u\t%u\t%u\t%llu\t%llu\t%llu\t%s\n",
               to->cpu_instructions - from->cpu_instructions,
               to->m3_instructions - from->m3_instructions,
               to->waits.spin_instructions - from->waits.spin_instructions,
               (u64)(to->counts - from->counts) * HETERO_COUNT_NS,
               (u64)(to->waits.idle_counts - from->waits.idle_counts) * HETERO_COUNT_NS,
               (u64)(to->waits.spin_us - from->waits.spin_us) * NSEC_PER_USEC, path ?: "");
    kfree(path);
}

static int show(struct seq_file *file, void *unused)
{
    static const char *const names[] = {"suspend", "resume"};

    for (int i = 0; i < TRANSKERNEL_PHASES && phases[i].count; i++) {
        const struct phase *phase = &phases[i];

        seq_printf(file, "phase\t%s\n", names[i]);
        if (phase->was_offloaded)
            show_report(file, phase);
        for (unsigned int n = 1; n < phase->count; n++)
            show_stretch(file, &phase->readings[n - 1], &phase->readings[n]);
    }
    return 0;
}

static int __init meter_init(void)
{
    arm_pm_idle = metered_idle;
    return proc_create_single("transkernel", 0400, NULL, show) ? 0 : -ENOMEM;
}
late_initcall(meter_init);

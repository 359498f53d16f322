// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>

#include "meter_sources.h"

static char *cpu, *radio, *gpu;
module_param(cpu, charp, 0600);
MODULE_PARM_DESC(cpu, "The hwmon powerN_input or IIO in_powerN_raw of the CPU's rail");
module_param(radio, charp, 0600);
MODULE_PARM_DESC(radio, "The same for the network interface's rail");
module_param(gpu, charp, 0600);
MODULE_PARM_DESC(gpu, "The same for the GPU's rail");

static const char *sensor_of(const char *name)
{
    if (!strcmp(name, "cpu"))
        return cpu;
    if (!strcmp(name, "radio"))
        return radio;
    return !strcmp(name, "gpu") ? gpu : NULL;
}

struct board_rail *board_rail_get(const char *name)
{
    char path[256];

    kernel_param_lock(THIS_MODULE);
    strscpy(path, sensor_of(name) ?: "");
    kernel_param_unlock(THIS_MODULE);
    if (*strim(path))
        return meter_sensor_rail(strim(path));
    return meter_port_rail(name) ?: ERR_PTR(-ENODEV);
}
EXPORT_SYMBOL_GPL(board_rail_get);

void board_rail_put(struct board_rail *rail)
{
    if (rail->put)
        rail->put(rail);
}
EXPORT_SYMBOL_GPL(board_rail_put);

s64 board_rail_newest_ns(const struct board_rail *rail)
{
    return rail->zero_ns + smp_load_acquire(&rail->span->newest) * rail->period_ns;
}
EXPORT_SYMBOL_GPL(board_rail_newest_ns);

static u64 total_nj(const struct board_rail *rail, s64 time_ns)
{
    s64 entry = (time_ns - rail->zero_ns) / rail->period_ns;
    s64 beyond_ns = (time_ns - rail->zero_ns) % rail->period_ns;
    u64 before_nj = READ_ONCE(rail->ring[entry % rail->entries]);
    u64 after_nj = beyond_ns ? READ_ONCE(rail->ring[(entry + 1) % rail->entries]) : before_nj;

    return before_nj + (after_nj - before_nj) * beyond_ns / rail->period_ns;
}

int board_rail_energy_nj(const struct board_rail *rail, s64 from_ns, s64 to_ns, u64 *energy_nj)
{
    s64 oldest;

    if (to_ns > board_rail_newest_ns(rail))
        return -EAGAIN;
    if (from_ns < rail->zero_ns)
        return -ENODATA;
    *energy_nj = total_nj(rail, to_ns) - total_nj(rail, from_ns);
    smp_rmb();
    /* The source may be writing over the oldest eighth. */
    oldest =
        max(READ_ONCE(rail->span->oldest), READ_ONCE(rail->span->newest) - rail->entries / 8 * 7);
    return from_ns < rail->zero_ns + oldest * rail->period_ns ? -ENODATA : 0;
}
EXPORT_SYMBOL_GPL(board_rail_energy_nj);

static int __init board_meter_init(void)
{
    return meter_port_init();
}

static void __exit board_meter_exit(void)
{
    meter_port_exit();
}

module_init(board_meter_init);
module_exit(board_meter_exit);
MODULE_DESCRIPTION("The board's own power meter");
MODULE_LICENSE("GPL");

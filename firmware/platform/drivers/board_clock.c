// SPDX-License-Identifier: GPL-2.0-only
/* cpufreq for the virtual board, whose cores share one clock. The model is devices/clock.py. */
#include <linux/cpufreq.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#define CLOCK_LEVELS 0x00
#define CLOCK_LEVEL 0x04
#define CLOCK_FIRST_MHZ 0x10

#define MAX_LEVELS 15
/* The level that runs as fast as the host can has no frequency, but cpufreq needs one. */
#define BOOST_KHZ 1000000
#define TRANSITION_NS (200 * NSEC_PER_USEC)

static void __iomem *registers;
static struct cpufreq_frequency_table levels[MAX_LEVELS + 1];

static int set_level(struct cpufreq_policy *policy, unsigned int index)
{
    writel(index, registers + CLOCK_LEVEL);
    return 0;
}

static unsigned int get_khz(unsigned int cpu)
{
    return levels[readl(registers + CLOCK_LEVEL)].frequency;
}

static int init_policy(struct cpufreq_policy *policy)
{
    cpufreq_generic_init(policy, levels, TRANSITION_NS);
    return 0;
}

static struct cpufreq_driver cpufreq_driver = {
    .name = "board-clock",
    .init = init_policy,
    .verify = cpufreq_generic_frequency_table_verify,
    .target_index = set_level,
    .get = get_khz,
    .attr = cpufreq_generic_attr,
};

static int board_clock_probe(struct platform_device *device)
{
    u32 count;

    registers = devm_platform_ioremap_resource(device, 0);
    if (IS_ERR(registers))
        return PTR_ERR(registers);
    count = min(readl(registers + CLOCK_LEVELS), MAX_LEVELS);
    for (u32 i = 0; i < count; i++) {
        u32 mhz = readl(registers + CLOCK_FIRST_MHZ + 4 * i);

        levels[i].frequency = mhz ? mhz * 1000 : BOOST_KHZ;
        levels[i].flags = mhz ? 0 : CPUFREQ_BOOST_FREQ;
        if (mhz)
            set_level(NULL, i);
    }
    levels[count].frequency = CPUFREQ_TABLE_END;
    return cpufreq_register_driver(&cpufreq_driver) ?: cpufreq_enable_boost_support();
}

static void board_clock_remove(struct platform_device *device)
{
    cpufreq_unregister_driver(&cpufreq_driver);
    set_level(NULL, 0);
}

static const struct of_device_id board_clock_ids[] = {{.compatible = "boardyard,clock"}, {}};
MODULE_DEVICE_TABLE(of, board_clock_ids);

static struct platform_driver board_clock_driver = {
    .probe = board_clock_probe,
    .remove = board_clock_remove,
    .driver = {.name = "board-clock", .of_match_table = board_clock_ids},
};
module_platform_driver(board_clock_driver);

MODULE_DESCRIPTION("The virtual board's clock levels");
MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0-only
/* The virtual board's port on its meter, which is also a hwmon device. The model is
 * devices/meter.py. */
#include <linux/dma-mapping.h>
#include <linux/hwmon.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/platform_device.h>

#include "meter_sources.h"

#define METER_PERIOD 0x00
#define METER_ENABLE 0x04
#define METER_TIME 0x08
#define METER_SPAN_ADDRESS 0x10
#define METER_FIRST_RING_ADDRESS 0x18
#define METER_RING_ENTRIES (1 << 18)

#define CLOCK_EXCHANGES 64
/* As much as the meter delivers at a time. */
#define HWMON_MEAN_NS (100 * NSEC_PER_MSEC)

static const char *const names[] = {"cpu", "dram", "soc", "radio", "gpu"};
static struct board_rail rails[ARRAY_SIZE(names)];
static void __iomem *registers;
static bool running;

struct board_rail *meter_port_rail(const char *name)
{
    int index = match_string(names, ARRAY_SIZE(names), name);

    return running && index >= 0 ? &rails[index] : NULL;
}

/* Both clocks are the host's, so they keep step. The quickest exchange tells the offset best. */
static s64 find_zero_ns(void)
{
    s64 quickest_ns = S64_MAX, zero_ns = 0;

    for (int i = 0; i < CLOCK_EXCHANGES; i++) {
        s64 before_ns = ktime_get_raw_ns();
        s64 meter_ns = readq(registers + METER_TIME);
        s64 took_ns = ktime_get_raw_ns() - before_ns;

        if (took_ns < quickest_ns) {
            quickest_ns = took_ns;
            zero_ns = before_ns + took_ns / 2 - meter_ns;
        }
    }
    return zero_ns;
}

static int read_power(struct device *device, enum hwmon_sensor_types type, u32 attribute, int rail,
                      long *power_uw)
{
    s64 newest_ns = board_rail_newest_ns(&rails[rail]);
    u64 energy_nj;
    int error =
        board_rail_energy_nj(&rails[rail], newest_ns - HWMON_MEAN_NS, newest_ns, &energy_nj);

    if (!error)
        *power_uw = energy_nj * USEC_PER_SEC / HWMON_MEAN_NS;
    return error;
}

static int read_label(struct device *device, enum hwmon_sensor_types type, u32 attribute, int rail,
                      const char **label)
{
    *label = names[rail];
    return 0;
}

static umode_t for_root_alone(const void *data, enum hwmon_sensor_types type, u32 attribute,
                              int rail)
{
    return 0400;
}

#define LABELLED_POWER (HWMON_P_INPUT | HWMON_P_LABEL)
static const struct hwmon_channel_info *const channels[] = {
    HWMON_CHANNEL_INFO(power, LABELLED_POWER, LABELLED_POWER, LABELLED_POWER, LABELLED_POWER,
                       LABELLED_POWER),
    NULL};
static const struct hwmon_ops hwmon_operations = {
    .is_visible = for_root_alone, .read = read_power, .read_string = read_label};
static const struct hwmon_chip_info chip = {.ops = &hwmon_operations, .info = channels};

static void *share(struct device *device, size_t bytes, unsigned int address_register)
{
    dma_addr_t address;
    void *memory = dmam_alloc_coherent(device, bytes, &address, GFP_KERNEL);

    if (memory)
        writeq(address, registers + address_register);
    return memory;
}

static void stop(void *unused)
{
    running = false;
    writel(0, registers + METER_ENABLE);
}

static int meter_port_probe(struct platform_device *platform)
{
    struct device *device = &platform->dev;
    struct board_rail rail = {.entries = METER_RING_ENTRIES};
    int error;

    registers = devm_platform_ioremap_resource(platform, 0);
    if (IS_ERR(registers))
        return PTR_ERR(registers);
    rail.period_ns = readl(registers + METER_PERIOD);
    rail.zero_ns = find_zero_ns();
    rail.span = share(device, sizeof(*rail.span), METER_SPAN_ADDRESS);
    for (size_t i = 0; i < ARRAY_SIZE(rails); i++) {
        rail.ring = share(device, rail.entries * sizeof(u64), METER_FIRST_RING_ADDRESS + 8 * i);
        if (!rail.span || !rail.ring)
            return -ENOMEM;
        rails[i] = rail;
    }
    writel(1, registers + METER_ENABLE);
    running = true;
    error = devm_add_action_or_reset(device, stop, NULL);
    return error
               ?: PTR_ERR_OR_ZERO(devm_hwmon_device_register_with_info(device, "board_meter", NULL,
                                                                       &chip, NULL));
}

static const struct of_device_id meter_port_ids[] = {{.compatible = "boardyard,meter"}, {}};

static struct platform_driver meter_port_driver = {
    .probe = meter_port_probe,
    .driver = {.name = "board-meter",
               .of_match_table = meter_port_ids,
               .suppress_bind_attrs = true},
};

int meter_port_init(void)
{
    return platform_driver_register(&meter_port_driver);
}

void meter_port_exit(void)
{
    platform_driver_unregister(&meter_port_driver);
}

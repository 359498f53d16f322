// SPDX-License-Identifier: GPL-2.0
/* The hetero board's system controller: deep sleep, the doorbell, and starting the M3. */
#include <linux/interrupt.h>
#include <linux/iopoll.h>
#include <linux/irq.h>
#include <linux/kernel_read_file.h>
#include <linux/of_address.h>
#include <linux/platform_device.h>
#include <linux/sizes.h>
#include <linux/suspend.h>
#include <linux/unaligned.h>
#include <linux/vmalloc.h>

#include "transkernel.h"

#define ARK_FILE "/lib/firmware/ark.bin"
#define ARK_MAX_BYTES SZ_1M

struct hetero_board hetero_board;
static void __iomem *m3_ram;

static int load_ark(const u8 *image, size_t bytes)
{
    struct ark_header __iomem *header = m3_ram + ARK_HEADER_OFFSET;
    u32 started;

    if (bytes < ARK_HEADER_OFFSET + sizeof(*header) ||
        get_unaligned_le32(image + ARK_HEADER_OFFSET) != ARK_MAGIC)
        return -ENOEXEC;
    memcpy_toio(m3_ram, image, bytes);
    writel((u32)&ark_hand_off, &header->hand_off);
    writel(ark_hand_off.page_table - ark_hand_off.linear_offset,
           hetero_board.control + HETERO_M3_TABLE);
    writel(1, hetero_board.control + HETERO_M3_RUN);
    return readl_poll_timeout(&header->started, started, started, 1000, 10 * USEC_PER_SEC);
}

int hetero_start_ark(void)
{
    void *image = NULL;
    ssize_t bytes;
    int error;

    if (!hetero_board.control)
        return -ENODEV;
    if (readl(hetero_board.control + HETERO_M3_RUN))
        return 0;
    error = transkernel_describe_services();
    if (error)
        return error;
    bytes = kernel_read_file_from_path(ARK_FILE, 0, &image, ARK_MAX_BYTES, NULL, READING_FIRMWARE);
    error = bytes < 0 ? bytes : load_ark(image, bytes);
    vfree(image);
    if (error) {
        pr_err("transkernel: " ARK_FILE " is no ARK that starts: %pe\n", ERR_PTR(error));
        writel(0, hetero_board.control + HETERO_M3_RUN);
    }
    return error;
}

static irqreturn_t on_doorbell(int irq, void *unused)
{
    writel(1, hetero_board.control + HETERO_DOORBELL_CLEAR);
    transkernel_doorbell();
    return IRQ_HANDLED;
}

static int enter_sleep(suspend_state_t state)
{
    u32 __iomem *control = hetero_board.control;

    transkernel_stop_cpu(control + HETERO_STATE, control + HETERO_SLEEP_MS,
                         transkernel_settings.sleep_ms);
    return 0;
}

static const struct platform_suspend_ops sleep_ops = {
    .valid = suspend_valid_only_mem,
    .enter = enter_sleep,
};

static int control_probe(struct platform_device *device)
{
    u32 __iomem *control = devm_platform_ioremap_resource_byname(device, "control");
    int irq = platform_get_irq(device, 0);
    struct device_node *gic;

    m3_ram = devm_platform_ioremap_resource_byname(device, "m3-ram");
    if (IS_ERR(control) || IS_ERR(m3_ram) || irq < 0)
        return -ENODEV;
    hetero_board.lines = irq_get_irq_data(irq)->domain;
    gic = irq_domain_get_of_node(hetero_board.lines);
    hetero_board.gic_distributor = of_iomap(gic, 0);
    hetero_board.gic_cpu = of_iomap(gic, 1);
    if (!hetero_board.gic_distributor || !hetero_board.gic_cpu)
        return -ENOMEM;
    if (devm_request_irq(&device->dev, irq, on_doorbell, IRQF_NO_SUSPEND, "doorbell", NULL))
        return -EBUSY;
    hetero_board.control = control;
    suspend_set_ops(&sleep_ops);
    return 0;
}

static const struct of_device_id control_ids[] = {{.compatible = "boardyard,hetero-control"}, {}};

static struct platform_driver control_driver = {
    .probe = control_probe,
    .driver = {.name = "hetero", .of_match_table = control_ids, .suppress_bind_attrs = true},
};
builtin_platform_driver(control_driver);
